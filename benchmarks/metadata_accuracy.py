"""Scores titles, dates and authors on a corpus in WCXB's layout.

    python benchmarks/metadata_accuracy.py DATA/wcxb

The rules were developed on WCXB's development pages, so figures from those pages are not held out.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

import pagepith
from pagepith.evaluation.measures import word_score

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def measures(result: pagepith.Result, labels: dict[str, Any]) -> Iterator[tuple[str, float]]:
    title, date, author = (labels.get(name) for name in ("title", "publish_date", "author"))
    if title:
        yield "title: word F1", word_score(result.title or "", title).f1
    if date:
        yield "date: exact, all labels", result.date == date[:10]
        if _ISO_DAY.match(date):
            yield "date: exact, labels that are a whole day", result.date == date[:10]
            yield "date: another day given", result.date not in (None, date[:10])
    else:
        yield "date: given where none is labelled", result.date is not None
    if author:
        yield "author: word F1", word_score(result.author or "", author).f1
    else:
        yield "author: given where none is labelled", result.author is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    args = parser.parse_args()
    scores: defaultdict[str, list[float]] = defaultdict(list)
    for path in tqdm(sorted(args.corpus.glob("ground-truth/*.json")), disable=None):
        document = json.loads(path.read_bytes())
        html = (args.corpus / "html" / f"{path.stem}.html.gz").read_bytes()
        for name, score in measures(pagepith.extract(html, document["url"]), document["ground_truth"]):
            scores[name].append(score)
    if not scores:
        parser.error(f"{args.corpus} holds no ground-truth/*.json")
    for name, values in sorted(scores.items()):
        print(f"{name:<42} {fmean(values):.3f}  ({len(values)} pages)")


if __name__ == "__main__":
    main()
