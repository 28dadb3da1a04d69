"""Pages as they would be met with a memory of their site's other pages."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pagepith.evaluation.corpus import CorpusPage
from pagepith.page.read import read_page
from pagepith.scoring.spec import Spec
from pagepith.select.best_f1 import best_f1
from pagepith.select.scored import ScoredPage
from pagepith.select.site_evidence import SiteEvidence
from pagepith.sites.memory import SiteMemory
from pagepith.sites.profile import MAX_PAGES
from pagepith_training.rl.pages import EpisodePage

_WEIGHT = 0.3


class MemoryStore:
    """Profiles that last as long as this object."""

    def __init__(self) -> None:
        self.profiles: dict[str, str] = {}

    def load(self, site: str) -> str | None:
        return self.profiles.get(site)

    def update(self, site: str, change: Callable[[str | None], str]) -> None:
        self.profiles[site] = change(self.load(site))


def with_site_memory(
    pages: Sequence[EpisodePage], sources: Sequence[CorpusPage], spec: Spec
) -> list[EpisodePage]:
    """Each page with a variant that its site's others advise. Memory learns from selections, never labels."""
    source_of = {(source.corpus, source.name): source for source in sources}
    sites = defaultdict(list)
    for index, page in enumerate(pages):
        sites[page.site].append(index)
    advised = list(pages)
    for site, indexes in sites.items():
        for start in range(0, len(indexes), MAX_PAGES):
            together = indexes[start : start + MAX_PAGES]
            if len(together) > 1:
                members = [pages[index] for index in together]
                found = _leave_one_out(site, members, [source_of[p.corpus, p.name] for p in members], spec)
                for index, page in zip(together, found, strict=True):
                    advised[index] = page
    return advised


def _leave_one_out(
    site: str, pages: list[EpisodePage], sources: list[CorpusPage], spec: Spec
) -> list[EpisodePage]:
    parsed = [read_page(source.path.read_bytes(), source.url) for source in sources]

    def memory_of(store: MemoryStore, index: int) -> SiteMemory:
        return SiteMemory(store, parsed[index], pages[index].scored.words, f"//{site}/{index}")

    advised = []
    for index, page in enumerate(pages):
        store = MemoryStore()
        for other, scored in enumerate(each.scored for each in pages):
            if other != index:
                memory_of(store, other).learn(scored.keep, scored.expected_f1)
        evidence = memory_of(store, index).recall(page.scored.keep)
        if evidence:
            scored, weight = advise(page.scored, evidence, spec), page.weight * _WEIGHT
            variant = replace(page, scored=scored, memory=evidence, weight=weight, variants=())
            page = replace(page, variants=(*page.variants, variant))
        advised.append(page)
    return advised


def advise(scored: ScoredPage, evidence: SiteEvidence, spec: Spec) -> ScoredPage:
    odds = np.exp(evidence.log_odds_shift(scored.page_types, spec))
    scores = scored.scores * odds / (scored.scores * odds + 1 - scored.scores)
    before, after = (best_f1(each, scored.words) for each in (scored.scores, scores))
    return replace(scored, scores=scores, keep=np.where(before == after, scored.keep, after))
