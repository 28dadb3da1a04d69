"""The fields, with bundles that never saw the pages' sites, and the posts beside harvest-webforum's.

The rules were written without looking at the locked sites, so those are reported apart.
The items' labels are in data/items.jsonl: for each page, digests of its entries' addresses.
"""

import hashlib
import json
import subprocess
import sys
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from benchmarks.reproduce import add_fold_arguments
from pagepith import Extractor, Post
from pagepith.evaluation.corpus import CorpusPage, read_corpora
from pagepith.evaluation.fields import Tally, post_tallies
from pagepith.evaluation.scoring import PageScore, summarise
from pagepith_training.bundle.cross_validation import OutOfFold
from pagepith_training.data.folds import is_locked

_RIVAL = ("harvest-webforum==1.1.0", "lxml_html_clean", "setuptools")
_ITEM_LABELS = Path(__file__).with_name("data") / "items.jsonl"


def harvested(pages: list[CorpusPage]) -> list[list[Post]]:
    uv, folder = (
        str(Path(sys.executable).with_name("uv")),
        Path(__file__).parent.parent / ".cache" / "harvest",
    )
    python = str(folder / "bin" / "python")
    if not folder.exists():
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", python, *_RIVAL], check=True)
    worker = [python, "-P", "-W", "ignore", str(Path(__file__).with_name("harvest_worker.py"))]
    listed = json.dumps([(str(page.path), page.url) for page in pages])
    answers = json.loads(subprocess.check_output(worker, input=listed, text=True))
    return [[Post(user, user, None, text, text, None) for text, user in posts] for posts in answers]


def report(name: str, scores: list[PageScore]) -> None:
    parts = {"developed on": False, "locked": True, "all": None}
    for part, locked in parts.items():
        own = [score for score in scores if locked in (None, is_locked(score.page.site))]
        fields = summarise([replace(score, text=None) for score in own])["fields"]
        figures = (
            "{} {f1:.3f} ({interval[0]:.2f} to {interval[1]:.2f})".format(n, **f) for n, f in fields.items()
        )
        print(f"{name}, {part}, {len(own)} pages: {', '.join(figures)}")


def address_digest(url: str) -> str:
    return hashlib.sha256(url.partition("#")[0].encode()).hexdigest()[:8]


def report_items(data_dir: Path, folds: OutOfFold) -> None:
    """An item is right if its address is a labelled one that no other item has claimed."""
    labels = {
        (row["corpus"], row["id"]): row for row in map(json.loads, _ITEM_LABELS.read_text().splitlines())
    }
    parts: dict[str, list[PageScore]] = {"developed on": [], "held out": [], "all": []}
    for page in read_corpora(data_dir / name for name in sorted({corpus for corpus, _ in labels})):
        if row := labels.get((page.corpus, page.name)):
            items = Extractor(folds.bundle_for(page)).extract(page.path.read_bytes(), page.url).items
            wanted = set(row["items"].split())
            right = wanted & {address_digest(item.url) for item in items if item.url}
            score = PageScore(page, None, None, fields={"items": Tally(len(right), len(items), len(wanted))})
            parts["held out" if row["held_out"] else "developed on"].append(score)
            parts["all"].append(score)
    for part, scores in parts.items():
        form = "{f1:.3f} ({interval[0]:.2f} to {interval[1]:.2f}), P {precision:.3f}, R {recall:.3f}"
        print(f"items, {part}, {len(scores)} pages: {form.format(**summarise(scores)['fields']['items'])}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_fold_arguments(parser)
    args = parser.parse_args()
    pages, folds = (
        read_corpora(args.data_dir / name for name in ("products", "forums")),
        OutOfFold(args.folds),
    )
    threads = [page for page in pages if page.posts]
    report("products", folds.scores([page for page in pages if page.product]))
    report_items(args.data_dir, folds)
    report("posts", folds.scores(threads))
    pairs = zip(threads, harvested(threads), strict=True)
    report(
        "harvest",
        [PageScore(p, None, None, fields=post_tallies(found, p.posts, p.url)) for p, found in pairs],
    )


if __name__ == "__main__":
    main()
