"""`pagepith changes`: what an index must change, however many runs it has missed."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from pagepith.batch.changes import CHUNKS_NAME, Changes
from pagepith.batch.ledger import LEDGER_NAME, Ledger, OutputError, naming_ledger_errors
from pagepith.batch.lines_file import LinesFile
from pagepith.cli.arguments import write_output


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "The changes go to standard output, as the lines of changes.jsonl."
    parser.add_argument("folder", type=Path, metavar="DIR", help="the output of a run with --format chunks")
    parser.add_argument(
        "--since",
        type=int,
        default=0,
        metavar="RUN",
        help="the `run` that the index last applied (default: none)",
    )


def run(args: Namespace) -> int:
    if not ((args.folder / LEDGER_NAME).exists() and (args.folder / CHUNKS_NAME).exists()):
        raise OutputError(f"{args.folder} is not the output of a run with --format chunks")
    with naming_ledger_errors(args.folder), closing(Ledger(args.folder)) as ledger:
        ledger.open_as_it_is()
        if not ledger.settings.startswith(("chunks ", "export chunks ")):
            raise OutputError(f"{args.folder} is not the output of a run with --format chunks")
        # A killed run may have left stale lines, or half of one.
        LinesFile(args.folder / CHUNKS_NAME, "", ledger).finish()
        for line in Changes(args.folder, ledger).since(args.since):
            write_output(line, None)
    return 0
