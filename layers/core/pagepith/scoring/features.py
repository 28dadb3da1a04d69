"""What the models see of blocks, regions and the whole page. Training and serving both call this."""

from dataclasses import dataclass

import numpy as np

from pagepith.arrays import Floats
from pagepith.options import PAGE_TYPES
from pagepith.scoring.baseline import Verdict, judge
from pagepith.scoring.layout import ROLE, Layout
from pagepith.scoring.lexicon import PHRASES
from pagepith.scoring.names import ROLES
from pagepith.scoring.page_type import likeliest, rule_votes
from pagepith.scoring.regions import group_sums, shifted, window_sums
from pagepith.scoring.structure import LINK_KINDS, STYLES, TAG_KINDS
from pagepith.scoring.text import KIND, KINDS
from pagepith.scoring.type_rules import TYPE_RULES

FEATURE_VERSION = 1
"""Covers every model's inputs, the policy's state included."""

Columns = dict[str, np.ndarray]
_WARNING_PHRASES = ("comment", "related", "subscribe", "share", "more", "contact")


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...]
    values: Floats

    @staticmethod
    def of(columns: Columns) -> "Table":
        return Table(tuple(columns), np.array(list(columns.values()), np.float32).T)

    def __getitem__(self, name: str) -> Floats:
        return self.values[..., self.names.index(name)]


def _named(prefix: str, names: tuple[str, ...], matrix: np.ndarray) -> Columns:
    return {prefix + name: column for name, column in zip(names, matrix.T, strict=True)}


def _log(values: np.ndarray | float) -> np.ndarray:
    """A count, squeezed to around 1."""
    return np.log1p(values) / 4


def _running_share(values: np.ndarray) -> np.ndarray:
    return (np.cumsum(values) - values / 2) / max(float(values.sum()), 1e-3)


def block_features(layout: Layout, verdict: Verdict) -> Table:
    structure, regions, words = layout.structure, layout.regions, layout.words
    index = np.arange(len(words))
    prose_words = layout.prose * words
    prose_before = _running_share(prose_words)
    group_size = group_sums(np.ones(len(words)), structure.group)
    group_words = group_sums(words, structure.group)
    # A name says less about a block the more of the page it covers.
    reach = 1.1 - regions.total(words) / words.sum()
    inherited = regions.spread(structure.region_roles * reach[:, None])
    last_heading = np.maximum.accumulate(np.where(layout.heading, index, 0))
    phrases = _named("phrase_", PHRASES, layout.phrases / np.sqrt(np.maximum(words / 6, 1))[:, None])
    step = np.diff(structure.depth, prepend=0, append=0).clip(-6, 6) / 6
    opened = np.bincount(regions.lo, minlength=len(words))
    closed = np.bincount(regions.hi - 1, minlength=len(words))
    return Table.of(
        {
            "words": _log(words),
            "word_share": np.sqrt(words / words.sum()),
            "prose": layout.prose,
            "stop_share": layout.stop_share,
            # Which script a page is in must not matter, so the letters' own shares are left out.
            **{
                f"chars_{kind}": np.sqrt(layout.shares[:, KIND[kind]])
                for kind in KINDS
                if kind not in ("space", "lower", "unspaced")
            },
            "starts_lower": layout.first == KIND["lower"],
            "starts_digit": layout.first == KIND["digit"],
            "starts_symbol": layout.first < KIND["lower"],
            "ends_sentence": layout.last == KIND["stop"],
            "ends_colon": layout.last == KIND["colon"],
            "ends_letter": layout.last >= KIND["lower"],
            **_named("style_", tuple(STYLES), structure.styles),
            "links": _log(structure.links),
            **_named("link_", LINK_KINDS, structure.link_kind[:, None] == np.arange(len(LINK_KINDS))),
            "images": np.minimum(structure.images, 3) / 3,
            **_named("tag_", TAG_KINDS, structure.tag[:, None] == np.arange(len(TAG_KINDS))),
            "loose": structure.loose,
            "depth": (structure.depth - np.average(structure.depth, weights=prose_words + 1e-3)).clip(-9, 9)
            / 6,
            "step_in": step[:-1],
            "step_out": step[1:],
            "opened": _log(opened) * 2,
            "closed": _log(closed) * 2,
            "copies": _log(layout.copies - 1),
            "is_repeat": layout.is_repeat,
            "seen_before": layout.seen_before,
            "in_title": layout.in_title,
            "of_title": layout.of_title,
            "in_description": layout.in_description,
            "in_structured": layout.in_structured,
            "on_topic": layout.on_topic,
            "position": index / len(words),
            "prose_before": prose_before,
            "is_headline": index == layout.headline,
            "from_headline": np.sign(index - layout.headline) * _log(np.abs(index - layout.headline)),
            "prose_from_headline": prose_before - prose_before[layout.headline],
            **_around_headline(layout),
            "from_heading": _log(index - last_heading),
            "group_size": _log(group_size),
            "group_words": _log(group_words / group_size),
            "group_share": group_words / words.sum(),
            "group_prose": group_sums(prose_words, structure.group) / max(float(prose_words.sum()), 1),
            "group_links": group_sums(words * layout.link_share, structure.group) / group_words,
            "same_as_previous": structure.group == shifted(structure.group, -1),
            "same_as_next": structure.group == shifted(structure.group, 1),
            "prose_behind": window_sums(layout.prose, 5, -1) / 5,
            "prose_ahead": window_sums(layout.prose, -1, 5) / 5,
            "links_near": window_sums(layout.link_share, 3, 3) / 7,
            "news_page": np.full(len(words), any("NewsArticle" in name for name in layout.schema)),
            **phrases,
            **{f"phrase_under_{name}": phrases[f"phrase_{name}"][last_heading] for name in _WARNING_PHRASES},
            "phrase_past_comments": np.maximum.accumulate(
                (phrases["phrase_comment"] > 0.9) & layout.heading & (index > layout.headline)
            ),
            **_named("role_", ROLES, np.minimum(inherited + structure.block_roles, 1.5)),
            "boilerplate": verdict.boilerplate,
            "baseline": verdict.keep,
            "in_main": (index >= regions.lo[verdict.main]) & (index < regions.hi[verdict.main]),
        }
    )


def _around_headline(layout: Layout) -> Columns:
    """Where each block stands in the tree, seen from the headline: a page may go on into other articles."""
    structure, regions, headline = layout.structure, layout.regions, layout.headline
    shared = regions.shared_with(headline)
    holders = regions.holding(headline)
    prose = regions.total(layout.prose * layout.words)
    articles = structure.region_roles[:, ROLE["article"]] > 0
    other_h1 = (structure.tag == TAG_KINDS.index("h1")) & (np.arange(len(shared)) > headline)
    return {
        "with_headline": prose[shared] / max(float(prose[0]), 1),
        "levels_from_headline": _log(holders.sum() - np.cumsum(holders)[shared]) * 2,
        "past_other_h1": np.maximum.accumulate(other_h1),
        "in_other_article": regions.spread(articles & ~holders) > 0.5,
        "in_headline_article": regions.spread(articles & holders) > 0.5,
    }


def region_features(layout: Layout, verdict: Verdict) -> Table:
    structure, regions, words = layout.structure, layout.regions, layout.words
    by_word = (layout.prose, layout.link_share, layout.on_topic, layout.seen_before, verdict.keep)
    by_block = (
        layout.heading,
        structure.tag == TAG_KINDS.index("p"),
        structure.images > 0,
        layout.shares[:, KIND["currency"]] > 0,
        layout.control_share,
    )
    total, prose, links, topic, seen, kept = regions.total(
        np.array([words, *(words * column for column in by_word)]).T
    ).T
    size = regions.hi - regions.lo
    per_block = regions.total(np.array(by_block).T) / size[:, None]
    parent = np.maximum(regions.parent, 0)
    return Table.of(
        {
            "blocks": _log(size),
            "words": _log(total),
            "words_per_block": _log(total / size),
            "word_share": total / total[0],
            "prose_share": prose / max(prose[0], 1),
            "words_of_parent": total / total[parent],
            "prose_of_parent": prose / np.maximum(prose[parent], 1),
            "prose": prose / total,
            "links": links / total,
            "on_topic": topic / total,
            "seen_before": seen / total,
            **_named("", ("headings", "paragraphs", "images", "prices", "controls"), per_block),
            "children": _log(np.bincount(parent, minlength=len(size))),
            "twins": _log(structure.region_twins - 1),
            "holds_headline": regions.holding(layout.headline),
            "opens_with_heading": layout.heading[regions.lo],
            "opens_with_link": layout.link_share[regions.lo],
            "baseline": kept / total,
            "main_value": verdict.region_values,
            **_named("role_", ROLES, structure.region_roles),
        }
    )


def page_features(layout: Layout) -> Table:
    structure, words = layout.structure, layout.words
    region_roles = structure.region_roles
    outside = region_roles[:, [ROLE["navigation"], ROLE["footer"], ROLE["consent"]]].any(axis=1)
    region_share = layout.regions.total(words) / words.sum()
    core = layout.regions.spread(outside & (region_share < 0.6)) < 0.5
    core_words = words * core + 1e-4
    by_word, by_block = core_words / core_words.sum(), (core + 1e-4) / (core + 1e-4).sum()
    group_prose = np.bincount(structure.group, core_words * layout.prose)
    near_headline = slice(layout.headline, layout.headline + 12)
    prices = layout.shares[:, KIND["currency"]] > 0
    path = layout.address.partition("/")[2].strip("/")
    votes = rule_votes(layout)
    columns = {
        "blocks": _log(len(words)),
        "core_blocks": _log(core.sum()),
        "core_words": _log(core_words.sum()),
        "prose_words": _log(group_prose.sum()),
        "prose": by_word @ layout.prose,
        "top_group": group_prose.max() / max(group_prose.sum(), 1),
        "longest": _log(core_words.max()),
        "links": by_word @ layout.link_share,
        "link_blocks": by_block @ layout.link_share,
        "code": by_word @ layout.code_share,
        "controls": by_block @ layout.control_share,
        "times": _log(structure.style("time").sum()),
        "digits": by_block @ layout.shares[:, KIND["digit"]],
        "prices": _log((prices & core).sum()),
        "images": by_block @ (structure.images > 0),
        "repeats": by_block @ layout.is_repeat,
        "on_topic": by_word @ layout.on_topic,
        "headings": by_block @ layout.heading,
        "linked_headings": _log((layout.heading * core) @ layout.link_share),
        "twins": _log((structure.region_twins * core[layout.regions.lo]).max()),
        "headline_words": _log(words[layout.headline]),
        "headline_match": layout.of_title[layout.headline],
        "prose_by_headline": layout.prose[near_headline].mean(),
        "prices_by_headline": prices[near_headline].mean(),
        "links_by_headline": layout.link_share[near_headline].mean(),
        **_named("tag_", TAG_KINDS, np.sqrt(np.bincount(structure.tag, by_word, len(TAG_KINDS)))),
        **_named("phrase_", PHRASES, np.sqrt(by_block @ layout.phrases)),
        **_named("role_", ROLES, _log(region_roles.sum(axis=0) + structure.block_roles.sum(axis=0))),
        "folders": _log(path.count("/") + bool(path)),
        "slug": _log(path.rpartition("/")[2].count("-")),
        **_named("url_", PAGE_TYPES, votes[:, 0]),
        **_named("schema_", PAGE_TYPES, votes[:, 1]),
        **_named("marker_", PAGE_TYPES, votes[:, 2]),
    }
    return Table.of(columns)


@dataclass(frozen=True)
class Features:
    layout: Layout
    page: Table
    page_types: Floats
    verdict: Verdict
    blocks: Table
    regions: Table


def measure(layout: Layout, page: Table, page_types: Floats) -> Features:
    verdict = judge(layout, TYPE_RULES[likeliest(page_types)])
    return Features(
        layout, page, page_types, verdict, block_features(layout, verdict), region_features(layout, verdict)
    )
