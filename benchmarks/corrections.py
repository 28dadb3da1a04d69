"""The F1 that corrections gain. A site's pages are corrected in turn with their reference texts, and the
others are extracted by a bundle that never saw the site."""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from benchmarks.reproduce import add_fold_arguments
from pagepith import Extractor, PagepithError
from pagepith.corrections.corrected_page import CorrectedPage
from pagepith.corrections.repository import CorrectionRepository
from pagepith.corrections.store import FolderCorrections
from pagepith.editable import EditablePage
from pagepith.evaluation.corpus import CorpusPage, read_corpus
from pagepith.evaluation.measures import word_score
from pagepith_training.bundle.cross_validation import OutOfFold
from pagepith_training.data.folds import is_locked

_MOST_PAGES, _MOST_TURNS = 10, 3
_WORSE_BY = 0.05


class Trial(NamedTuple):
    """One page, after its site had one choice of pages corrected. A page's weights add up to 1."""

    weight: float
    before: float
    after: float


class SitePage(NamedTuple):
    """The models read a page once, however many corrections it is extracted with."""

    labelled: CorpusPage
    editable: EditablePage

    def f1(self, corrections: list[CorrectedPage]) -> float:
        content = self.editable.result_with(corrections).content
        return word_score(content, self.labelled.text or "", self.labelled.split_han).f1


def opened(pages: list[CorpusPage], extractor: Extractor) -> Iterator[SitePage]:
    """A second copy of a page is no other page, so it is left out."""
    seen = set()
    has_addresses = len({page.url for page in pages if page.url}) == len(pages)
    for page in pages:
        url = page.url if has_addresses else f"https://{page.site}/{page.name}"
        with suppress(PagepithError):
            editable = extractor.editable(page.path.read_bytes(), url, None)
            if (blocks := editable.paths.identity.tobytes()) not in seen:
                seen.add(blocks)
                yield SitePage(page, editable)


def trials(pages: list[SitePage], count: int, repository: CorrectionRepository) -> list[Trial]:
    after = defaultdict(list)
    for turn in range(min(len(pages), _MOST_TURNS)):
        chosen = [(turn * count + step) % len(pages) for step in range(count)]
        for page in (pages[index] for index in chosen):
            with suppress(PagepithError):  # a reference that is not on its page is refused
                page.editable.save_as_asked(page.labelled.text, None, None)
        for index in set(range(len(pages))).difference(chosen):
            after[index].append(pages[index].f1(repository.corrected_pages(pages[index].editable.url)))
        for correction in list(repository.listed()):
            repository.undo(correction.id)
    before = {index: pages[index].f1([]) for index in after}
    return [Trial(1 / len(scores), before[index], f1) for index, scores in after.items() for f1 in scores]


def figures(rows: list[Trial]) -> tuple[float, ...]:
    """Pages; F1 before and after; the share of the error that is gone; the share of pages that are worse."""
    weights, before, after = np.array(rows).T
    was, now, worse = np.average([before, after, after < before - _WORSE_BY], axis=1, weights=weights)
    return weights.sum(), was, now, (now - was) / max(1 - was, 1e-9), worse


def report(by_corpus: dict[str, list[Trial]]) -> None:
    print("| Set | Pages | F1 before | F1 after | Error gone | Worse by 0.05 |")
    print("| --- " + "| ---: " * 5 + "|")
    table = {f"`{corpus}`": figures(rows) for corpus, rows in sorted(by_corpus.items())}
    mean_gone = np.mean([row[3] for row in table.values()])
    table["All"] = figures([row for rows in by_corpus.values() for row in rows])
    for name, (pages, was, now, gone, worse) in table.items():
        print(f"| {name} | {pages:.0f} | {was:.3f} | {now:.3f} | {gone:.0%} | {worse:.1%} |")
    print(
        f"\nError gone: {table['All'][3]:.0%} of all pages', {mean_gone:.0%} as the sets' mean (target: 50%)"
    )
    print(f"Pages worse by {_WORSE_BY}: {table['All'][4]:.1%} (target: at most 2%)")
    if wcxb := table.get("`wcxb`"):
        print(f"Change of F1 on wcxb: {wcxb[2] - wcxb[1]:+.4f} (target: at least 0)")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_fold_arguments(parser)
    parser.add_argument("--sites", choices=("all", "locked", "unlocked"), default="all")
    parser.add_argument("--corrected", type=int, default=1, metavar="N", help="pages corrected at a time")
    args = parser.parse_args()
    sites = defaultdict(list)
    for page in read_corpus(args.data_dir):
        if page.text is not None and args.sites in ("all", "locked" if is_locked(page.site) else "unlocked"):
            sites[page.corpus, page.site].append(page)
    folds = OutOfFold(args.folds)
    by_corpus: dict[str, list[Trial]] = defaultdict(list)
    with TemporaryDirectory() as folder:
        repository = CorrectionRepository(FolderCorrections(Path(folder)))
        extractors = {bundle: Extractor(bundle, site_profiles=folder) for bundle in args.folds.iterdir()}
        large_enough = [found[:_MOST_PAGES] for found in sites.values() if len(found) > args.corrected]
        for found in tqdm(large_enough, "Correcting", unit="site", disable=None):
            pages = list(opened(found, extractors[folds.bundle_for(found[0])]))
            if len(pages) > args.corrected:
                by_corpus[found[0].corpus] += trials(pages, args.corrected, repository)
    report(by_corpus)


if __name__ == "__main__":
    main()
