"""A page's way from its blocks to a selection. This is the only place that orders the stages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.fields.page_view import MOST_BLOCKS_FOR_FIELDS, PageView
from pagepith.options import Options, PageType
from pagepith.page.model import Page
from pagepith.policy.serve import has_policy, refine
from pagepith.scoring import scorer
from pagepith.scoring.baseline import baseline_quality, judge
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.features import Features, Logits, page_features
from pagepith.scoring.layout import Layout, read_layout
from pagepith.scoring.page_type import certainly, likeliest, types_by_rules
from pagepith.select.interstitials import find_interstitial
from pagepith.select.overrides import UNMATCHED, blocks_matching, within
from pagepith.select.rules import apply_rules, reader_comments
from pagepith.select.scored import ScoredPage, scored_page
from pagepith.select.selection import Selection, Stage
from pagepith.select.structured import structured_paragraphs
from pagepith.sites.advice import advise
from pagepith.sites.evidence import SiteEvidence
from pagepith.source.not_pages import MISTAKEN_INPUTS

if TYPE_CHECKING:
    from pagepith.corrections.corrected_page import CorrectedPage
    from pagepith.corrections.follow import Followed
    from pagepith.sites.memory import SiteMemory
    from pagepith.sites.store import ProfileStore

Rules = Callable[[Mask], Mask]

_INTERSTITIAL_QUALITY = 0.1
# JSON-LD often holds only a summary, so such a result is always doubtful.
_STRUCTURED_QUALITY = 0.5
# On a longer page, the policy would take too much memory and the heavier tier too much time.
_MOST_BLOCKS_TO_REVISE = 50_000


def select_content(
    page: Page,
    options: Options,
    bundle: Bundle | None,
    store: ProfileStore | None = None,
    corrected: Sequence[CorrectedPage] = (),
) -> tuple[Page, Selection]:
    """The selection, and the page that it speaks of: this one, or a copy with its JSON-LD's text added."""
    layout = read_layout(page) if page.blocks else None
    models = _Models(page, layout, options, bundle, store, corrected) if layout and bundle else None
    if layout is None:
        selection = Selection.of_nothing(options.page_type or "article")
    else:
        selection = models.select() if models else _by_baseline(page, layout, options, corrected)

    kept_words = float(layout.words @ selection.keep) if layout else 0.0
    interstitial = find_interstitial(page, kept_words)
    if models and models.memory:
        if not (interstitial or options.exclude):
            models.memory.learn(selection.keep, selection.quality)
        selection = replace(selection, warnings=tuple(models.memory.warnings))

    selection, chosen = replace(selection, layout=layout), selection.keep
    if layout and (options.comments or options.page_type == "forum"):
        comments = reader_comments(layout)
        if options.comments and len(comments) <= MOST_BLOCKS_FOR_FIELDS:
            comments |= _comments_by_structure(page, layout, selection)
        selection = selection.after("comments", selection.keep | comments)
    if layout and options.only:
        inside = within(page, options.only, selection.keep, layout.words)
        if inside is None:
            selection = replace(selection, warnings=(*selection.warnings, UNMATCHED))
        else:
            selection = selection.after("only", inside)
    if options.include:
        selection = selection.after("include", selection.keep | blocks_matching(page, options.include))
    if models and selection.keep is not chosen and (asked_for := selection.keep != chosen).any():
        selection = replace(selection, quality=models.quality_with(selection.keep, asked_for))
    # Selectors and corrections speak of the markup, and JSON-LD would bring unwanted text back.
    is_directed = options.only or options.include or options.exclude or selection.correction_ids
    if not is_directed and (texts := structured_paragraphs(page.head, kept_words)):
        page, selection = _by_structured_data(page, selection, texts)
    if not MISTAKEN_INPUTS.isdisjoint(page.warnings):
        return page, replace(selection, quality=0.0)
    return page, _with_warnings(selection, interstitial)


def measure(layout: Layout, bundle: Bundle, page_type: PageType | None = None) -> Features:
    """The page's type, and then the baseline's verdict under that type's rules."""
    page = page_features(layout)
    page_types = certainly(page_type) if page_type else scorer.predict_types(page, bundle)
    return Features(page, page_types, judge(layout, likeliest(page_types)))


def score(features: Features, bundle: Bundle, network: Floats | None = None) -> Logits:
    """The network, or on a small page all of them, unless their verdict is given; and then the trees."""
    if network is None:
        if scorer.is_small(features, bundle.spec) and "fallback_network" in bundle:
            network = scorer.ensemble(*scorer.run_networks(features, bundle, "network", "fallback_network"))
        else:
            (network,) = scorer.run_networks(features, bundle, "network")
    return _adjusted(features, bundle, network, scorer.run_trees(features, bundle, network))


def score_again(features: Features, bundle: Bundle, first: Logits) -> Logits:
    """The heavier tier: an ensemble of networks, blended with the larger trees that read it."""
    network = first.network
    if not scorer.is_small(features, bundle.spec):
        network = scorer.ensemble(network, *scorer.run_networks(features, bundle, "fallback_network"))
    trees = scorer.run_trees(features, bundle, network, "fallback_trees")
    return _adjusted(features, bundle, network, scorer.blend(trees, network, bundle.spec))


def decide(
    features: Features,
    bundle: Bundle,
    scored: ScoredPage,
    recall: float = Options.recall,
    site: SiteEvidence | None = None,
) -> Selection:
    """From scores to a selection: the site's advice, the policy's edits, then the rules."""
    selection = Selection.first("scorer", scored.keep, scored.scores, features.page_types)
    if site:
        scored = advise(scored, site, bundle.spec, recall)
        selection = replace(selection.after("site_profile", scored.keep), scores=scored.scores)
        if selection.stages[-1].changed:
            selection = replace(selection, method="site_profile")
    # The policy maximises F1, so it would undo a turn of the dial.
    unsure = recall == Options.recall and scored.expected_f1 < bundle.spec.sure_f1
    if unsure and len(scored.keep) <= _MOST_BLOCKS_TO_REVISE and has_policy(bundle):
        keep, steps = refine(scored, bundle, site)
        selection = replace(selection.after("policy", keep), steps=steps)
    return selection.after("rules", _rules_of(features, bundle)(selection.keep))


def _adjusted(features: Features, bundle: Bundle, network: Floats, trees: Floats) -> Logits:
    prior = scorer.priors(features, bundle.spec)
    return Logits(network, trees + prior + scorer.run_adapters(features, bundle, network))


def _by_baseline(
    page: Page, layout: Layout, options: Options, corrected: Sequence[CorrectedPage]
) -> Selection:
    page_types = certainly(options.page_type) if options.page_type else types_by_rules(layout)
    baseline = judge(layout, likeliest(page_types), options.recall)
    selection = Selection.first("baseline", baseline.keep, baseline.keep.astype(np.float32), page_types)
    rules = partial(apply_rules, layout, baseline=baseline, page_types=page_types)
    selection = selection.after("rules", rules(baseline.keep))
    selection, known_quality = replace(selection, scores=selection.keep.astype(np.float32)), None
    if followed := _follow(corrected, page, layout, selection, options.recall, rules):
        selection, _, known_quality = followed
    return replace(selection, quality=known_quality or baseline_quality(layout, selection.keep))


def _comments_by_structure(page: Page, layout: Layout, selection: Selection) -> Mask:
    from pagepith.fields.comments import find_comments  # compiles many patterns
    from pagepith.fields.threads import bodies_of

    found = bodies_of(find_comments(PageView(page, selection.scores, layout)), len(selection.keep))
    return found & (layout.share_in("control") < 1)


def _follow(
    corrected: Sequence[CorrectedPage],
    page: Page,
    layout: Layout,
    selection: Selection,
    recall: float,
    rules: Rules,
) -> Followed | None:
    if not corrected:
        return None
    from pagepith.corrections.follow import follow  # brings in pydantic

    return follow(corrected, page, layout, selection, recall, rules)


def _rules_of(features: Features, bundle: Bundle) -> Rules:
    layout, rules = features.layout, bundle.spec.rules
    return partial(
        apply_rules, layout, baseline=features.baseline, page_types=features.page_types, rules=rules
    )


class _Models:
    """A bundle at work on one page."""

    def __init__(
        self,
        page: Page,
        layout: Layout,
        options: Options,
        bundle: Bundle,
        store: ProfileStore | None,
        corrected: Sequence[CorrectedPage],
    ) -> None:
        self._page, self._options, self._bundle, self._corrected = page, options, bundle, corrected
        self._features = measure(layout, bundle, options.page_type)
        self._logits = score(self._features, bundle)
        self._scored = scored_page(self._features, self._logits.final, options.recall)
        self._may_revise = len(layout.blocks) <= _MOST_BLOCKS_TO_REVISE
        self.memory: SiteMemory | None = None
        if store is not None:
            from pagepith.sites import memory  # brings in pydantic

            self.memory = memory.SiteMemory(store, page, self._scored, page.head.canonical)

    def select(self) -> Selection:
        options, uncorrected = self._options, self._logits
        first, self._logits = self._decide(uncorrected, self._scored)
        doubtful = first.quality < options.quality_threshold
        if not (options.fallback and doubtful and self._may_revise and "fallback_trees" in self._bundle):
            return first
        logits = score_again(self._features, self._bundle, uncorrected)
        second, logits = self._decide(logits, scored_page(self._features, logits.final, options.recall))
        redone = first.after("fallback", second.keep)
        if not redone.stages[-1].changed:
            return redone
        self._logits = logits
        return replace(second, method="fallback", stages=redone.stages)

    def quality_with(self, keep: Mask, asked_for: Mask) -> float:
        """Where the caller asked for a verdict, it is right, whatever the models thought."""
        logits = self._logits.sure_of(asked_for & keep, asked_for & ~keep)
        return scorer.predict_quality(self._features, self._bundle, logits, keep)

    def _decide(self, logits: Logits, scored: ScoredPage) -> tuple[Selection, Logits]:
        features, bundle, recall = self._features, self._bundle, self._options.recall
        selection = decide(features, bundle, scored, recall, self.memory.evidence if self.memory else None)
        rules, known_quality = _rules_of(features, bundle), None
        if followed := _follow(self._corrected, self._page, features.layout, selection, recall, rules):
            selection, log_odds, known_quality = followed
            logits = Logits(logits.network + log_odds - logits.final, log_odds)
        quality = known_quality or scorer.predict_quality(features, bundle, logits, selection.keep)
        return replace(selection, quality=quality), logits


def _by_structured_data(page: Page, selection: Selection, paragraphs: list[str]) -> tuple[Page, Selection]:
    added = np.ones(len(paragraphs), bool)
    return replace(page, table=page.table.with_paragraphs(paragraphs)), replace(
        selection,
        keep=np.append(np.zeros_like(selection.keep), added),
        scores=np.append(selection.scores, added),
        quality=_STRUCTURED_QUALITY,
        method="structured_data",
        layout=None,
        stages=(*selection.stages, Stage("structured_data", True)),
    )


def _with_warnings(selection: Selection, interstitial: str | None) -> Selection:
    if interstitial:
        most = _STRUCTURED_QUALITY if selection.method == "structured_data" else _INTERSTITIAL_QUALITY
        warnings = (*selection.warnings, interstitial)
        return replace(selection, quality=min(selection.quality, most), warnings=warnings)
    if not selection.keep.any():
        return replace(selection, quality=0.0, warnings=(*selection.warnings, "no_content"))
    return selection
