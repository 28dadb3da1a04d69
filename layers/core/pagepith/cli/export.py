"""`pagepith export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pagepith.cli.stack_option import add_stack_option, open_stack
from pagepith.errors import OptionError


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Run the same command again to carry on after an interrupt, or to bring the folder up to date."
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="the Parquet files go in DIR/results")
    parser.add_argument("--prefix", default="", help="only the keys that begin so")
    add_stack_option(parser)


def run(args: Namespace) -> int:
    from pagepith.cloud.extraction.export import export
    from pagepith.cloud.extraction.results import ResultStore

    if args.folder.parts[:1] == ("s3:",):
        raise OptionError("export writes a local folder: copy that with `aws s3 sync --delete`")
    with open_stack(args, "export the results") as stack:
        counts = export(ResultStore.of(stack), args.prefix, args.folder)
    print(", ".join(f"{count:,} {what}" for what, count in counts.items()))
    return 0
