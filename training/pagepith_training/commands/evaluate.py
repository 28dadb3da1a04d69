"""`pagepith evaluate`: score a bundle on labelled pages. It needs no extra."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from pagepith import Extractor, Options
from pagepith.errors import DataError
from pagepith.evaluation.corpus import read_corpora
from pagepith.evaluation.report import build_report, format_report
from pagepith.evaluation.scoring import score_page
from pagepith.extractor import BASELINE
from pagepith.scoring.bundle import DEFAULT_BUNDLE
from pagepith.scoring.provenance import trained_on
from pagepith.settings import path_setting
from pagepith_training.rl.arguments import data_folders


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=Path,
        action="append",
        metavar="DIR",
        help="a folder of labelled pages; may be repeated",
    )
    parser.add_argument(
        "--model",
        default=path_setting("MODEL_PATH"),
        metavar="DIR",
        help=f"a bundle's folder, or `{BASELINE}` for no model (default: the shipped bundle)",
    )
    parser.add_argument(
        "--site-rules", type=Path, metavar="FILE", help="rules for sites (default: PAGEPITH_SITE_RULES)"
    )
    parser.add_argument("--fallback", action="store_true", help="redo doubtful pages with the heavier models")
    parser.add_argument(
        "--worst", type=int, default=10, metavar="N", help="list this many (default: %(default)s)"
    )
    parser.add_argument("--output", type=Path, metavar="FILE", help="also write the report as JSON")


def run(args: Namespace) -> int:
    folders = data_folders(args)
    pages = [page for page in read_corpora(folders) if page.labelled or page.product or page.posts]
    if not pages:
        raise DataError(f"no page in {', '.join(map(str, folders))} has a JSON file with its reference text")
    extractor = Extractor(args.model, Options(fallback=args.fallback), site_rules=args.site_rules)
    scores = [score_page(page, extractor) for page in tqdm(pages, "Extracting", unit="page", disable=None)]
    seen = 0
    if extractor.model_version != BASELINE:
        seen = sum(trained_on(args.model or DEFAULT_BUNDLE, (page.site for page in pages)))
    report = build_report(scores, max(args.worst, 0))
    report |= {"model_version": extractor.model_version, "pages_from_training_sites": seen}
    print(format_report(report))
    if seen:
        print(
            f"\nWarning: {seen} of these {len(pages)} pages are from sites that this bundle was trained on, "
            "so the figures overstate its accuracy on new sites.",
            file=sys.stderr,
        )
    if args.output:
        args.output.parent.mkdir(parents=True, exist_ok=True)
        args.output.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    return 0
