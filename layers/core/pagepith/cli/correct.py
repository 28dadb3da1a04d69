"""`pagepith correct`: say what one page's content is."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pagepith.cli import arguments
from pagepith.errors import DataError, OptionError, naming_memory_errors


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "It prints the correction's id. Extract with the same --site-profiles to have it followed."
    )
    arguments.add_page_arguments(parser)
    add = parser.add_argument_group("what is right").add_argument
    text = parser.add_mutually_exclusive_group().add_argument
    text("--text", help="the page's main content")
    text("--text-file", type=Path, metavar="FILE", help="the same, from a file in UTF-8")
    add("--keep", metavar="CSS", action="append", help="this is content (may be repeated)")
    add("--drop", metavar="CSS", action="append", help="this is not (may be repeated)")
    arguments.add_extractor_arguments(parser)


@naming_memory_errors()
def run(args: Namespace) -> int:
    if args.site_profiles is None:
        raise OptionError("give --site-profiles DIR, a folder to keep the correction in")
    html, (url, warnings) = arguments.read_html(args), arguments.page_address(args)
    correction = arguments.extractor_from(args).correct(
        html,
        url,
        text=_read_text(args.text_file) if args.text_file else args.text,
        keep=args.keep,
        drop=args.drop,
        content_type=args.content_type,
    )
    for warning in filter(None, (*warnings, correction.note)):
        print(f"pagepith: warning: {warning}", file=sys.stderr)
    print(correction.id)
    return 0


def _read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise DataError(f"{path} is not in UTF-8: save it again in that encoding") from error
