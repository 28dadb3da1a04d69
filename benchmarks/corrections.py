"""The F1 that corrections gain. A site's pages are corrected in turn with their reference texts, and the
others are extracted by a bundle that never saw the site."""

import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.reproduce import add_fold_arguments
from pagepith import Extractor, PagepithError
from pagepith.corrections.store import FolderCorrections
from pagepith.evaluation.corpus import CorpusPage, read_corpus
from pagepith.evaluation.scoring import score_page
from pagepith.extractor import Stores
from pagepith_training.bundle.cross_validation import OutOfFold

_MOST_PAGES, _MOST_TURNS = 10, 3
_WORSE_BY = 0.05


def measured(page: CorpusPage, extractor: Extractor) -> tuple[float, float]:
    score = score_page(page, extractor)
    assert score.text
    return score.text.f1, score.quality or 0


def trials(pages: list[CorpusPage], corrected: int, extractor: Extractor) -> list[tuple[float, ...]]:
    """For each turn and each other page: its weight, and its F1 and quality before and after."""
    before = [measured(page, extractor) for page in pages]
    after = defaultdict(list)
    for turn in range(min(len(pages), _MOST_TURNS)):
        teachers = [(turn * corrected + step) % len(pages) for step in range(corrected)]
        for page in (pages[index] for index in teachers):
            with suppress(PagepithError):  # a reference that is not on its page is refused
                extractor.correct(page.path.read_bytes(), page.url, text=page.text)
        for index in set(range(len(pages))).difference(teachers):
            after[index].append(measured(pages[index], extractor))
        for correction in extractor.corrections():
            extractor.undo_correction(correction.id)
    return [(1 / len(turns), *before[index], *turn) for index, turns in after.items() for turn in turns]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_fold_arguments(parser)
    args = parser.parse_args()
    sites = defaultdict(list)
    for page in read_corpus(args.data_dir):
        if page.text is not None:
            sites[page.corpus, page.site].append(page)
    folds = OutOfFold(args.folds)
    rows: dict[tuple[int, str], list[tuple[float, ...]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        stores = Stores(corrections=FolderCorrections(Path(folder)))
        extractors = {bundle: Extractor(bundle, site_profiles=stores) for bundle in args.folds.iterdir()}
        for (corpus, site), found in tqdm(sites.items(), "Correcting", unit="site", disable=None):
            pages = found[:_MOST_PAGES]
            if len({page.url for page in pages}) < len(pages) or not pages[0].url:
                pages = [replace(page, url=f"https://{site}/{page.name}") for page in pages]
            for corrected in (count for count in (1, 3) if count < len(pages)):
                rows[corrected, corpus] += trials(pages, corrected, extractors[folds.bundle_for(found[0])])
    print("| Corrected | Set | Pages | F1 before | F1 after | Error gone | Worse by 0.05 | Quality |")
    print("| ---: | --- " + "| ---: " * 6 + "|")
    for (corrected, corpus), table in sorted(rows.items()):
        weights, *columns = np.array(table).T
        before, doubt, after, trust = np.average(columns, axis=1, weights=weights)
        worse = np.average(columns[2] < columns[0] - _WORSE_BY, weights=weights)
        print(
            f"| {corrected} | `{corpus}` | {weights.sum():.0f} | {before:.3f} | {after:.3f} "
            f"| {(after - before) / (1 - before):.0%} | {worse:.1%} | {doubt:.3f}, {trust:.3f} |"
        )


if __name__ == "__main__":
    main()
