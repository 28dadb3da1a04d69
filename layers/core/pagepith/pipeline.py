"""A page's way from its blocks to a selection. This is the only place that orders the stages."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from pagepith.arrays import Floats
from pagepith.options import Options, PageType
from pagepith.page.model import Page
from pagepith.policy.serve import refine
from pagepith.scoring import scorer
from pagepith.scoring.baseline import baseline_quality, judge
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.features import Features, Logits, page_features
from pagepith.scoring.layout import Layout, read_layout
from pagepith.scoring.page_type import certainly, likeliest, types_by_rules
from pagepith.select.interstitials import find_interstitial
from pagepith.select.overrides import blocks_matching
from pagepith.select.rules import apply_rules, reader_comments
from pagepith.select.scored import ScoredPage, scored_page
from pagepith.select.selection import Method, Selection, Step
from pagepith.select.structured import structured_paragraphs
from pagepith.sites.advice import advise
from pagepith.sites.evidence import SiteEvidence
from pagepith.source.not_pages import MISTAKEN_INPUTS

if TYPE_CHECKING:
    from pagepith.sites.memory import Visit
    from pagepith.sites.store import ProfileStore

_INTERSTITIAL_QUALITY = 0.1
# JSON-LD often holds only a summary, so such a result is always doubtful.
_STRUCTURED_QUALITY = 0.5
# On a longer page, the policy would take too much memory and the heavier tier too much time.
_MOST_BLOCKS_TO_REVISE = 50_000


def select_content(
    page: Page, options: Options, bundle: Bundle | None, store: ProfileStore | None = None
) -> tuple[Page, Selection]:
    """The selection, and the page that it speaks of: this one, or a copy with its JSON-LD's text added."""
    layout = read_layout(page) if page.blocks else None
    visit = None
    if layout is None:
        selection = Selection.of_nothing(options.page_type or "article")
    elif bundle is None:
        selection = _by_baseline(layout, options)
    else:
        selection, visit = _by_models(page, layout, options, bundle, store)

    kept_words = float(layout.words @ selection.keep) if layout else 0.0
    interstitial = find_interstitial(page, kept_words)
    if visit is not None:
        if not (interstitial or options.exclude):
            visit.learn(selection.keep, selection.quality)
        selection = replace(selection, warnings=tuple(visit.warnings))
    if layout and (options.comments or options.page_type == "forum"):
        selection = replace(selection, keep=selection.keep | reader_comments(layout))
    if options.include:
        selection = replace(selection, keep=selection.keep | blocks_matching(page, options.include))
    # The caller's selectors speak of the markup, and JSON-LD would bring excluded text back.
    elif not options.exclude and (paragraphs := structured_paragraphs(page.head, kept_words)):
        page, selection = _by_structured_data(page, selection, paragraphs)
    if not MISTAKEN_INPUTS.isdisjoint(page.warnings):
        return page, replace(selection, quality=0.0)
    return page, _with_warnings(selection, interstitial)


def measure(layout: Layout, bundle: Bundle, page_type: PageType | None = None) -> Features:
    """The page's type, and then the baseline's verdict under that type's rules."""
    page = page_features(layout)
    page_types = certainly(page_type) if page_type else scorer.predict_types(page, bundle)
    return Features(page, page_types, judge(layout, likeliest(page_types)))


def score(features: Features, bundle: Bundle, network: Floats | None = None) -> Logits:
    """The network, unless its verdict is given, and then the trees."""
    network = scorer.run_network(features, bundle) if network is None else network
    return _adjusted(features, bundle, network, scorer.run_trees(features, bundle, network))


def score_again(features: Features, bundle: Bundle, first: Logits) -> Logits:
    """The heavier tier: an ensemble of networks, blended with the larger trees that read it."""
    network = scorer.ensemble(first.network, scorer.run_network(features, bundle, "fallback_network"))
    trees = scorer.run_trees(features, bundle, network, "fallback_trees")
    return _adjusted(features, bundle, network, scorer.blend(trees, network, bundle.spec))


def _adjusted(features: Features, bundle: Bundle, network: Floats, trees: Floats) -> Logits:
    prior = scorer.small_page_prior(features, bundle.spec)
    return Logits(network, trees + prior + scorer.run_adapters(features, bundle, network))


def _by_baseline(layout: Layout, options: Options) -> Selection:
    page_types = certainly(options.page_type) if options.page_type else types_by_rules(layout)
    page_type = likeliest(page_types)
    baseline = judge(layout, page_type, options.recall)
    keep = apply_rules(layout, baseline.keep, baseline, page_types)
    quality = baseline_quality(layout, keep)
    return Selection(keep, keep.astype(np.float32), page_type, float(page_types.max()), quality, "baseline")


def _by_models(
    page: Page, layout: Layout, options: Options, bundle: Bundle, store: ProfileStore | None
) -> tuple[Selection, Visit | None]:
    features = measure(layout, bundle, options.page_type)
    logits = score(features, bundle)
    scored = scored_page(features, logits.final, options.recall)
    visit = None
    if store is not None:
        from pagepith.sites.memory import Visit  # brings in pydantic

        visit = Visit(store, page, scored, page.head.canonical)
    decider = _Decider(features, bundle, options, visit.evidence if visit else None)
    selection = decider.decide(logits, scored)
    doubtful = selection.quality < options.quality_threshold and len(scored.keep) <= _MOST_BLOCKS_TO_REVISE
    if options.fallback and doubtful and "fallback_trees" in bundle:
        logits = score_again(features, bundle, logits)
        second = decider.decide(logits, scored_page(features, logits.final, options.recall))
        if not np.array_equal(selection.keep, second.keep):
            selection = replace(second, method="fallback")
    return selection, visit


@dataclass(frozen=True)
class _Decider:
    features: Features
    bundle: Bundle
    options: Options
    site: SiteEvidence | None

    def decide(self, logits: Logits, scored: ScoredPage) -> Selection:
        """From scores to a selection: the site's advice, the policy's edits, the rules, then quality."""
        features, bundle = self.features, self.bundle
        method: Method = "rl"
        if self.site is not None:
            unadvised, scored = scored.keep, advise(scored, self.site, bundle.spec, self.options.recall)
            if not np.array_equal(unadvised, scored.keep):
                method = "site_profile"
        steps: tuple[Step, ...] = ()
        keep = scored.keep
        if self._wants_policy(scored):
            keep, steps = refine(scored, bundle, self.site)
        keep = apply_rules(features.layout, keep, features.baseline, features.page_types, bundle.spec.rules)
        quality = scorer.predict_quality(features, bundle, logits, keep)
        page_type, confidence = likeliest(features.page_types), float(features.page_types.max())
        return Selection(keep, scored.scores, page_type, confidence, quality, method, steps)

    def _wants_policy(self, scored: ScoredPage) -> bool:
        return (
            "policy" in self.bundle
            # The policy maximises F1, so it would undo a turn of the dial.
            and self.options.recall == Options.recall
            and len(scored.keep) <= _MOST_BLOCKS_TO_REVISE
            and scored.expected_f1 < self.bundle.spec.sure_f1
        )


def _by_structured_data(page: Page, selection: Selection, paragraphs: list[str]) -> tuple[Page, Selection]:
    added = np.ones(len(paragraphs), bool)
    return replace(page, table=page.table.with_paragraphs(paragraphs)), replace(
        selection,
        keep=np.append(np.zeros_like(selection.keep), added),
        scores=np.append(selection.scores, added),
        quality=_STRUCTURED_QUALITY,
        method="structured_data",
    )


def _with_warnings(selection: Selection, interstitial: str | None) -> Selection:
    if interstitial:
        most = _STRUCTURED_QUALITY if selection.method == "structured_data" else _INTERSTITIAL_QUALITY
        warnings = (*selection.warnings, interstitial)
        return replace(selection, quality=min(selection.quality, most), warnings=warnings)
    if not selection.keep.any():
        return replace(selection, quality=0.0, warnings=(*selection.warnings, "no_content"))
    return selection
