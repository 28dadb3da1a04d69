"""Trains the rankers of titles, authors and dates, and writes their weights into the package.

python -m pagepith_training.metadata.train DATA/wcxb DATA/articles
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from pagepith.evaluation.corpus import read_corpora
from pagepith.metadata.ranker import FEATURES_VERSION, WEIGHTS_PATH, Rankers
from pagepith_training.metadata.examples import Example, byline_choices, read_examples, title_choices
from pagepith_training.metadata.fit import Settings, fit_ranker

_TITLE = Settings(penalty=2, word_penalty=12)
_AUTHORS = Settings(penalty=1, word_penalty=3, eagerness=0.8)
_DATE = Settings(penalty=1, word_penalty=3, eagerness=0.8)


def train_rankers(examples: Sequence[Example]) -> Rankers:
    """The title's first, since bylines are looked for around the headline."""
    titles = fit_ranker([choice for example in examples for choice in title_choices(example)], _TITLE)
    authors, days = zip(*(pair for each in examples for pair in byline_choices(each, titles)), strict=True)
    return Rankers(titles, fit_ranker(authors, _AUTHORS), fit_ranker(days, _DATE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, default=WEIGHTS_PATH)
    args = parser.parse_args()
    rankers = train_rankers(list(read_examples(read_corpora(args.corpora))))
    weights = {field: ranker.weights for field, ranker in rankers._asdict().items()}
    document = {"features_version": FEATURES_VERSION, **weights}
    args.out.write_text(json.dumps(document, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
