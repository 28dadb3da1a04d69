"""Scores titles, dates, authors and languages on corpora in WCXB's layout.

    python -m benchmarks.metadata_accuracy --folds 4 DATA/wcxb DATA/articles

With --folds, each page is read by rankers that were trained without its site. Without it, the shipped rankers
read it, which is fair only on sites that they never saw.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from pagepith import Extractor
from pagepith.evaluation.corpus import CorpusPage, read_corpora
from pagepith.evaluation.measures import word_score
from pagepith.metadata.ranker import shipped_rankers
from pagepith.metadata.read import Metadata
from pagepith_training.data.folds import fold_of
from pagepith_training.metadata.examples import read_examples, says_what_is_absent
from pagepith_training.metadata.train import train_rankers

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LANGUAGE_TAGS = {"Chinese": "zh", "Greek": "el", "Polish": "pl", "Russian": "ru"}


def measures(found: Metadata, labels: CorpusPage) -> Iterator[tuple[str, float]]:
    if labels.title:
        yield "title: word F1", word_score(found.title or "", labels.title).f1
    if date := labels.date:
        yield "date: exact, all labels", found.date == date[:10]
        yield "date, or else modified: exact", (found.date or found.modified) == date[:10]
        if _ISO_DAY.match(date):
            yield "date: exact, labels that are a whole day", found.date == date[:10]
            yield "date: another day given", found.date not in (None, date[:10])
    elif says_what_is_absent(labels):
        yield "date: given where none is labelled", found.date is not None
    if labels.author:
        yield "author: word F1", word_score(", ".join(found.authors), labels.author).f1
    elif says_what_is_absent(labels):
        yield "author: given where none is labelled", bool(found.authors)


def is_language_right(page: CorpusPage, extractor: Extractor) -> bool:
    tag = extractor.extract(page.path.read_bytes(), page.url).language or ""
    return tag.partition("-")[0] == _LANGUAGE_TAGS.get(page.language or "", page.language)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--folds", type=int, default=1)
    args = parser.parse_args()
    pages, extractor = read_corpora(args.corpora), Extractor()
    examples = list(read_examples(pages))
    scores: defaultdict[tuple[str, str, str], list[float]] = defaultdict(list)
    for page in (page for page in pages if page.language):
        scores["bundle", "language: right", page.corpus].append(is_language_right(page, extractor))
    for fold in range(args.folds):
        others = [each for each in examples if fold_of(each.labels.site, args.folds) != fold]
        rankers = train_rankers(others) if others else shipped_rankers()
        for example in (each for each in examples if fold_of(each.labels.site, args.folds) == fold):
            for view, context in example.views().items():
                for name, score in measures(Metadata(context, rankers), example.labels):
                    for corpus in (example.labels.corpus, "all"):
                        scores[view, name, corpus].append(score)
    for (seen_as, name, corpus), values in sorted(scores.items()):
        print(f"{seen_as:<9} {name:<42} {corpus:<10} {fmean(values):.3f}  ({len(values)} pages)")


if __name__ == "__main__":
    main()
