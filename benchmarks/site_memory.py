"""The F1 that site memory gains. Each page is extracted with a memory of its site's other pages only."""

from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path

from tqdm import tqdm

from benchmarks.reproduce import add_fold_arguments
from pagepith import Extractor
from pagepith.evaluation.corpus import CorpusPage, read_corpus
from pagepith.evaluation.scoring import PageScore, score_page
from pagepith.extractor import Stores
from pagepith.sites.profile import MAX_PAGES
from pagepith_training.bundle.cross_validation import OutOfFold, format_ablation, headline_figures
from pagepith_training.rl.remembering import MemoryStore


def with_memory(pages: list[CorpusPage], bundle: Path) -> list[PageScore]:
    store = MemoryStore()
    extractor = Extractor(bundle, site_profiles=Stores(profiles=store))
    scores = []
    for index, page in enumerate(pages):
        store.profiles.clear()
        for other in (pages[index + 1 :] + pages[:index])[-MAX_PAGES:]:
            score_page(other, extractor)
        scores.append(score_page(page, extractor))
    return scores


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_fold_arguments(parser)
    args = parser.parse_args()
    by_site = defaultdict(list)
    for page in read_corpus(args.data_dir):
        if page.labelled:
            by_site[page.corpus, page.site].append(page)
    sites = [pages for pages in by_site.values() if len(pages) > 1]
    folds = OutOfFold(args.folds)
    before = folds.scores([page for pages in sites for page in pages])
    after = [
        score
        for pages in tqdm(sites, "Remembering", unit="site", disable=None)
        for score in with_memory(pages, folds.bundle_for(pages[0]))
    ]
    print(
        format_ablation({"without memory": headline_figures(before), "with memory": headline_figures(after)})
    )
    for corpus in headline_figures(before):
        own = [len(pages) for pages in sites if pages[0].corpus == corpus]
        print(f"{corpus}: {sum(own)} pages of {len(own)} sites")


if __name__ == "__main__":
    main()
