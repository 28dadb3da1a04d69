"""Page in, Selection out: the stages in their order."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pagepith.options import Options
from pagepith.page.head import Head
from pagepith.page.model import Page
from pagepith.policy.serve import refine
from pagepith.scoring.baseline import judge
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.context import sigmoid
from pagepith.scoring.features import Features
from pagepith.scoring.layout import Layout, read_layout
from pagepith.scoring.page_type import certainly, likeliest, types_by_rules
from pagepith.scoring.quality import baseline_quality, quality_inputs
from pagepith.scoring.scorer import Logits, measure_page, score, score_again, scored_page
from pagepith.scoring.type_rules import TYPE_RULES
from pagepith.select.interstitials import find_interstitial
from pagepith.select.overrides import blocks_matching
from pagepith.select.rules import apply_rules, reader_comments
from pagepith.select.scored import ScoredPage
from pagepith.select.selection import Method, Selection, Step
from pagepith.select.structured import structured_paragraphs
from pagepith.sites.advice import advise
from pagepith.sites.evidence import SiteEvidence

if TYPE_CHECKING:
    from pagepith.sites.store import ProfileStore

_INTERSTITIAL_QUALITY = 0.1
# JSON-LD often holds only a summary, so such a result is always doubtful.
_STRUCTURED_QUALITY = 0.5
# Half of all pages are expected to score this well, and on those the policy nearly always stops at once.
_NOTHING_TO_EDIT = 0.96


def select(
    page: Page, head: Head, options: Options, bundle: Bundle | None, store: ProfileStore | None = None
) -> Selection:
    if not page.blocks:
        nothing = Selection(np.zeros(0, bool), np.zeros(0, np.float32), "article", 0.0, 0.0, "baseline")
        selection = replace(nothing, page_type=options.page_type or "article")
        return _vetted(page, head, options, selection, 0.0, find_interstitial(page, head, 0.0))

    layout = read_layout(page, head)
    visit = None
    if bundle is None:
        selection = _by_baseline(layout, options)
    else:
        features = measure_page(layout, bundle, options.page_type)
        logits = score(features, bundle)
        scored = scored_page(features, logits.final, options.recall)
        if store is not None:
            from pagepith.sites.memory import Visit  # brings in pydantic

            visit = Visit(store, page, scored, head.canonical)
        selection = _by_models(features, logits, scored, bundle, options, visit.evidence if visit else None)

    kept_words = float(layout.words @ selection.keep)
    interstitial = find_interstitial(page, head, kept_words)
    if visit is not None:
        if not (interstitial or options.exclude):
            visit.learn(selection.keep, selection.quality)
        selection = replace(selection, warnings=tuple(visit.warnings))
    if options.comments or options.page_type == "forum":
        selection = replace(selection, keep=selection.keep | reader_comments(layout))
    return _vetted(page, head, options, selection, kept_words, interstitial)


def _by_baseline(layout: Layout, options: Options) -> Selection:
    page_types = certainly(options.page_type) if options.page_type else types_by_rules(layout)
    page_type = likeliest(page_types)
    verdict = judge(layout, TYPE_RULES[page_type].dialled(options.recall))
    keep = apply_rules(layout, verdict.keep, verdict, page_types)
    quality = baseline_quality(layout, keep)
    return Selection(keep, keep.astype(np.float32), page_type, float(page_types.max()), quality, "baseline")


def _by_models(
    features: Features,
    logits: Logits,
    scored: ScoredPage,
    bundle: Bundle,
    options: Options,
    site: SiteEvidence | None,
) -> Selection:
    first = _decide(features, logits, scored, bundle, options, site)
    if not (options.fallback and first.quality < options.quality_threshold and "fallback_trees" in bundle):
        return first
    logits = score_again(features, bundle, logits)
    second = _decide(
        features, logits, scored_page(features, logits.final, options.recall), bundle, options, site
    )
    return first if np.array_equal(first.keep, second.keep) else replace(second, method="fallback")


def _decide(
    features: Features,
    logits: Logits,
    scored: ScoredPage,
    bundle: Bundle,
    options: Options,
    site: SiteEvidence | None,
) -> Selection:
    method: Method = "rl"
    if site is not None:
        unadvised, scored = scored.keep, advise(scored, site, options.recall)
        if not np.array_equal(unadvised, scored.keep):
            method = "site_profile"
    steps: tuple[Step, ...] = ()
    keep = scored.keep
    # The policy maximises F1, so it would undo a turn of the dial.
    if "policy" in bundle and options.recall == Options.recall and scored.expected_f1 < _NOTHING_TO_EDIT:
        keep, steps = refine(scored, bundle.session("policy"), site)
    keep = apply_rules(features.layout, keep, features.verdict, features.page_types)
    quality = sigmoid(bundle.run("quality", {"features": quality_inputs(features, logits, keep)[None]}))
    page_type, confidence = likeliest(features.page_types), float(features.page_types.max())
    return Selection(keep, scored.scores, page_type, confidence, quality.item(), method, steps)


def _vetted(
    page: Page,
    head: Head,
    options: Options,
    selection: Selection,
    kept_words: float,
    interstitial: str | None,
) -> Selection:
    """The selection with JSON-LD where that says more, the caller's `include`, and the page's warnings."""
    included = blocks_matching(page, options.include) if options.include else None
    # The caller's selectors speak of the markup, and JSON-LD would bring excluded text back.
    blocks = [] if options.include or options.exclude else structured_paragraphs(head, kept_words)
    if blocks:
        page = replace(page, table=page.table.with_paragraphs(blocks))
        added = np.ones(len(blocks), bool)
        selection = replace(
            selection,
            keep=np.append(np.zeros_like(selection.keep), added),
            scores=np.append(selection.scores, added),
            quality=_STRUCTURED_QUALITY,
            method="structured_data",
        )
    elif included is not None:
        selection = replace(selection, keep=selection.keep | included)
    if interstitial:
        quality = selection.quality if blocks else min(selection.quality, _INTERSTITIAL_QUALITY)
        return page, replace(selection, quality=quality, warnings=(*selection.warnings, interstitial))
    if not selection.keep.any():
        return page, replace(selection, quality=0.0, warnings=(*selection.warnings, "no_content"))
    return page, selection
