"""Selection without a model: judge each block, find the main region, then revise by neighbours."""

from dataclasses import dataclass

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.scoring.layout import ROLE, Layout
from pagepith.scoring.regions import group_sums, window_sums
from pagepith.scoring.type_rules import TypeRules

# A name such as `sidebar-layout` on most of the page's prose describes the layout, not the element.
_WRAPPER_PROSE_SHARE = 0.55
_HEADLINE_PROSE_SHARE = 0.15
_CONTENT_ROLES = [ROLE["body"], ROLE["profile_content"]]
_LEAST_CARDS = 4


@dataclass(frozen=True)
class Verdict:
    keep: Mask
    boilerplate: Mask
    """Named as furniture, by itself or by a region around it."""
    main: int
    region_values: Floats
    """How well each region would do as the main one; the best has 1."""


def judge(layout: Layout, profile: TypeRules) -> Verdict:
    structure, regions, words = layout.structure, layout.regions, layout.words
    boilerplate = _named_boilerplate(layout, profile)
    is_card = (profile.link_limit >= 1) & (group_sums(np.ones(len(words)), structure.group) >= _LEAST_CARDS)
    control = layout.control_share > 0.5
    navigation = (layout.link_share > profile.link_limit) & ~layout.heading
    clutter = boilerplate | navigation | control | (layout.is_repeat & (words > 8))

    worth = np.maximum(layout.prose, 0.4 * (is_card & (words > 3)))
    named_content = regions.spread(structure.region_roles[:, _CONTENT_ROLES].max(axis=1)) > 0
    gain = words * worth * np.where(named_content, 1.3, 1.0)
    # Neither prose nor clutter: a slight cost keeps the main region from growing for nothing.
    cost = (
        words * profile.clutter_cost * np.where(clutter, np.where(boilerplate, 0.4, 1.0), 0.4 * (1 - worth))
    )
    values = regions.total(np.where(clutter, 0, gain) - cost)
    holds_headline = regions.holding(layout.headline)
    values *= np.where(holds_headline, 1.05, 1.0) * (1 + 0.1 * structure.region_roles[:, ROLE["article"]])
    main = int(values.argmax())

    inside = np.zeros(len(words), bool)
    inside[regions.lo[main] : regions.hi[main]] = True
    keep = inside & ~clutter
    near_prose = window_sums(keep * worth, 4, 4) > 0.3
    in_list = regions.spread(structure.region_roles[:, [ROLE["table"], ROLE["list"]]].max(axis=1)) > 0
    revised = keep & (near_prose | in_list | is_card | (layout.code_share > 0.5))
    keep = next((choice for choice in (revised, keep, ~boilerplate) if choice.any()), inside)
    return Verdict(keep, boilerplate, main, np.clip(values / max(float(values[main]), 1), -1, 1))


def _named_boilerplate(layout: Layout, profile: TypeRules) -> Mask:
    structure, regions = layout.structure, layout.regions
    columns = [ROLE[name] for name in (*profile.drop, "profile_furniture")]
    prose = layout.prose * layout.words
    total = max(float(prose.sum()), 1)
    # On a page of cards, one sentence in the footer may be all the prose there is.
    prose_share = np.minimum(
        regions.total(prose) / total, 2 * regions.total(layout.words) / layout.words.sum()
    )
    holds_headline = regions.holding(layout.headline)
    # Comments and consent notices may outweigh a short page, and still are not its content.
    decisive = [ROLE[name] for name in ("comment", "consent", "dialog") if name in profile.drop]
    limit = np.where(structure.region_roles[:, decisive].any(axis=1), 0.97, _WRAPPER_PROSE_SHARE)
    wrapper = prose_share > np.where(holds_headline, _HEADLINE_PROSE_SHARE, limit)
    named = structure.region_roles[:, columns].any(axis=1) & ~wrapper
    own_share = np.minimum(prose / total, 2 * layout.words / layout.words.sum())
    own = structure.block_roles[:, columns].any(axis=1) & (own_share < _WRAPPER_PROSE_SHARE)
    return own | (regions.spread(named) > 0.5)
