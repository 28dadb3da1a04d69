"""`pagepith extract`: one page."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from pagepith.cli import arguments
from pagepith.errors import naming_memory_errors
from pagepith.render.chunks import DEFAULT_CHUNK_SIZE
from pagepith.result import Result

_FORMAT_OF_SUFFIX = {".txt": "text", ".md": "markdown", ".json": "json", ".html": "html", ".jsonl": "chunks"}
_CHUNK_LINE_VERSION = 1


def configure(parser: ArgumentParser) -> None:
    arguments.add_page_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument(
        "-f",
        "--format",
        choices=_FORMAT_OF_SUFFIX.values(),
        help="default: by the suffix of --output, else text; chunks are JSON Lines",
    )
    parser.add_argument(
        "--chunk-size",
        type=arguments.positive_number,
        metavar="N",
        default=DEFAULT_CHUNK_SIZE,
        help="the most characters in a chunk (default: %(default)s)",
    )
    arguments.add_extraction_arguments(parser)
    arguments.add_rendering_arguments(parser)


@naming_memory_errors()
def run(args: Namespace) -> int:
    result = arguments.extract_page(args)
    form = args.format or _FORMAT_OF_SUFFIX.get(args.output.suffix.lower() if args.output else "", "text")
    arguments.write_output(_render(result, form, args.chunk_size), args.output)
    if result.warnings and form != "json":
        print(f"pagepith: warning: {', '.join(result.warnings)}", file=sys.stderr)
    return 0


def _render(result: Result, form: str, chunk_size: int) -> str:
    match form:
        case "markdown":
            return result.markdown
        case "html":
            return result.html
        case "json":
            return result.to_record().model_dump_json(indent=2)
        case "chunks":
            chunks = result.chunks(chunk_size)
            lines = ({"schema_version": _CHUNK_LINE_VERSION, **asdict(chunk)} for chunk in chunks)
            return "\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
    return result.content
