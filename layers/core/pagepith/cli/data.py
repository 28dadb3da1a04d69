"""`pagepith data`"""

import hashlib
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from pagepith.cli.stack_option import add_stack_option, open_stack
from pagepith.errors import DataError, OptionError
from pagepith.evaluation.corpus import CorpusPage, read_corpora
from pagepith.scoring.bundle import DEFAULT_BUNDLE
from pagepith.scoring.provenance import trained_on

UPLOAD_THREADS = 8
# What the gate can score twice within Lambda's 15 minutes, with a margin.
MAX_HOLDOUT_PAGES = 2000


def configure(parser: ArgumentParser) -> None:
    summary = "upload labelled pages as the base corpus"
    push = parser.add_subparsers(metavar="ACTION", required=True).add_parser(
        "push", help=summary, description=summary
    )
    push.add_argument(
        "folders", nargs="+", type=Path, metavar="DIR", help="a corpus, as `pagepith train` reads it"
    )
    push.add_argument(
        "--holdout",
        type=float,
        metavar="SHARE",
        help="freeze this share of the sites (1 for all) as the gate's pages; done once for a stack",
    )
    add_stack_option(push)


def run(args: Namespace) -> int:
    from pagepith.cloud.training_data import TrainingData

    pages = read_corpora(args.folders)
    if not any(page.labelled for page in pages):
        raise DataError("none of these pages has a label")
    frozen = [] if args.holdout is None else choose_holdout(pages, args.holdout)
    with open_stack(args, "upload the corpus") as stack:
        training = TrainingData(stack.bucket("Training"))
        holdout = training.freeze_holdout(frozen) if frozen else training.holdout()
        held_sites = set(holdout.sites if holdout else ())
        base = [page for page in pages if page.labelled and page.site not in held_sites]
        with ThreadPoolExecutor(UPLOAD_THREADS) as threads:
            list(
                tqdm(threads.map(training.add_to_corpus, base), total=len(base), unit=" pages", disable=None)
            )
    print(f"uploaded {len(base):,} of {len(pages):,} pages; the rest are unlabelled or on the gate's sites")
    if holdout:
        print(f"the gate has {len(holdout.pages):,} pages from {len(holdout.sites):,} sites")
        if seen := sum(trained_on(DEFAULT_BUNDLE, holdout.sites)):
            print(f"the shipped bundle was trained on {seen:,} of those sites, so the gate will favour it")
    else:
        print("no job starts until the gate has pages: push again with --holdout SHARE")
    return 0


def choose_holdout(pages: list[CorpusPage], share: float) -> list[CorpusPage]:
    if not 0 < share <= 1:
        raise OptionError(f"--holdout must be above 0 and at most 1, not {share}")
    scorable = [page for page in pages if page.text is not None]
    sites = sorted({page.site for page in scorable}, key=lambda site: hashlib.sha256(site.encode()).digest())
    chosen = set(sites[: round(share * len(sites))])
    frozen = [page for page in scorable if page.site in chosen]
    if not 0 < len(frozen) <= MAX_HOLDOUT_PAGES:
        raise DataError(
            f"that share is {len(frozen):,} pages with a full text; the gate takes 1 to {MAX_HOLDOUT_PAGES:,}"
        )
    return frozen
