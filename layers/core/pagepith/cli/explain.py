"""`pagepith explain`: a report of one page's extraction."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pagepith.cli import arguments
from pagepith.errors import naming_memory_errors
from pagepith.explain.report import explain
from pagepith.settings import path_setting


def configure(parser: ArgumentParser) -> None:
    arguments.add_page_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="default: NAME.explain.html, in PAGEPITH_OUTPUT_DIR or here; - is standard output",
    )
    arguments.add_extraction_arguments(parser)


@naming_memory_errors()
def run(args: Namespace) -> int:
    report = explain(arguments.extract_page(args))
    page = arguments.page_path(args)
    name = Path(page.name.removesuffix(".gz")).stem if page else "page"
    path = args.output or (path_setting("OUTPUT_DIR") or Path()) / f"{name}.explain.html"
    arguments.write_output(report, path)
    if str(path) != "-":
        print(path)
    return 0
