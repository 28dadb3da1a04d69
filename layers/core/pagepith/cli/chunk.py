"""`pagepith chunk`: stored records, cut into chunks."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pagepith.chunks.packing import identified
from pagepith.chunks.page_ids import PageIds
from pagepith.cli import arguments
from pagepith.errors import DataError
from pagepith.record import ResultRecord


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "The chunks go to standard output, as JSON Lines."
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a record, or a .jsonl of them")
    parser.add_argument("--no-links", dest="links", action="store_false", help="leave out all addresses")
    arguments.add_chunk_arguments(parser)


def run(args: Namespace) -> int:
    page_ids = PageIds()
    for path in args.files:
        for source, record in _records(path):
            chunks = record.chunks(args.chunk_size, overlap=args.chunk_overlap, links=args.links)
            for chunk in identified(chunks, page_ids.next(record.url, source)):
                arguments.write_output(chunk.as_line(source=source), None)
    return 0


def _records(path: Path) -> Iterator[tuple[str, ResultRecord]]:
    is_lines = path.suffix.lower() == ".jsonl"
    with path.open("rb") as file:
        for number, text in enumerate(file if is_lines else [file.read()], 1):
            try:
                if text.strip():
                    yield _record(json.loads(text), str(path))
                elif not is_lines:
                    raise ValueError("the file is empty")
            except (ValueError, AttributeError) as error:
                cause = " ".join(str(error).splitlines()[:3])
                raise DataError(f"{path}, line {number}, is no record of a result: {cause}") from error


def _record(document: dict[str, Any], name: str) -> tuple[str, ResultRecord]:
    """The service stores a result inside a record of its own, and `--json-as-text` changes two fields."""
    source, result = document.get("source"), document.get("result") or document
    return source if isinstance(source, str) else name, ResultRecord.model_validate(
        result | {"json_ld": [], "product": None}
    )
