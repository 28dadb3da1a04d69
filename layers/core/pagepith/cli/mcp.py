"""`pagepith mcp`: the tool `read_page`, over standard input and output."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pagepith.cli import arguments
from pagepith.errors import OptionError
from pagepith.mcp.access import Access
from pagepith.mcp.server import new_server
from pagepith.web.fetch import DEFAULT_TIMEOUT, check_timeout


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--allow-private", action="store_true", help="let it read loopback and private networks")
    add(
        "--allow-files",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="let it read the files in this folder (may be repeated)",
    )
    add(
        "--part-size",
        type=arguments.positive_number,
        default=20_000,
        metavar="N",
        help="the most characters of Markdown in an answer (default: %(default)s)",
    )
    add("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="SECONDS", help="default: %(default)g")
    arguments.add_extraction_arguments(parser)
    arguments.add_rendering_arguments(parser)


def run(args: Namespace) -> int:
    check_timeout(args.timeout)
    for folder in args.allow_files:
        if not folder.is_dir():
            raise OptionError(f"{folder} is not a folder")
    folders = tuple(folder.resolve() for folder in args.allow_files)
    access = Access(args.timeout, args.max_bytes, args.allow_private, folders)
    new_server(arguments.extractor_from(args), access, args.part_size).run("stdio")
    return 0
