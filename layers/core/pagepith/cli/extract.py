"""`pagepith extract`: one page."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pagepith.cli import arguments
from pagepith.errors import OptionError, naming_memory_errors
from pagepith.result import Result
from pagepith.web.fetch import DEFAULT_TIMEOUT, check_status, fetch

_FORMAT_OF_SUFFIX = {
    ".txt": "text", ".md": "markdown", ".json": "json", ".html": "html", ".jsonl": "chunks", ".xml": "tei",
}  # fmt: skip


def configure(parser: ArgumentParser) -> None:
    arguments.add_page_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument(
        "-f",
        "--format",
        choices=_FORMAT_OF_SUFFIX.values(),
        help="default: by the suffix of --output, else text; chunks are JSON Lines",
    )
    add = parser.add_argument_group("with an http or https address in place of the file").add_argument
    add("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="SECONDS", help="default: %(default)g")
    add("--render", action="store_true", help="run the page in Chromium, if it says little without")
    arguments.add_extraction_arguments(parser)
    arguments.add_rendering_arguments(parser)
    arguments.add_chunk_arguments(parser)


@naming_memory_errors()
def run(args: Namespace) -> int:
    if arguments.is_address(args.file):
        extractor = arguments.extractor_from(args)
        result = fetch(args.file, extractor=extractor, timeout=args.timeout, render=args.render)
        check_status(result.url, result.http_status)
    elif args.render:
        raise OptionError("--render needs the page's address in place of a file")
    else:
        result = arguments.extract_page(args)
    form = args.format or _FORMAT_OF_SUFFIX.get(args.output.suffix.lower() if args.output else "", "text")
    arguments.write_output(_render(result, form, args), args.output)
    if result.warnings and form != "json":
        print(f"pagepith: warning: {', '.join(result.warnings)}", file=sys.stderr)
    return 0


def _render(result: Result, form: str, args: Namespace) -> str:
    match form:
        case "markdown":
            return result.markdown
        case "html":
            return result.html
        case "tei":
            return result.tei
        case "json":
            return result.to_record().model_dump_json(indent=2)
        case "chunks":
            chunks = result.chunks(args.chunk_size, overlap=args.chunk_overlap)
            return "\n".join(chunk.as_line() for chunk in chunks)
    return result.content
