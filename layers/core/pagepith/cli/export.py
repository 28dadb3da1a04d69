"""`pagepith export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pagepith.cli import arguments
from pagepith.cli.stack_option import add_stack_option, open_stack
from pagepith.errors import OptionError


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Run the same command again to carry on after an interrupt, or to bring the folder up to date."
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="the output folder")
    parser.add_argument(
        "-f",
        "--format",
        choices=("parquet", "chunks"),
        default="parquet",
        help="Parquet files in DIR/results (the default), or chunks.jsonl and changes.jsonl",
    )
    parser.add_argument("--prefix", default="", help="only the keys that begin so")
    arguments.add_chunk_arguments(parser)
    add_stack_option(parser)


def run(args: Namespace) -> int:
    from pagepith.cloud.extraction.export import export_chunks, export_table
    from pagepith.cloud.extraction.results import ResultStore

    if args.folder.parts[:1] == ("s3:",):
        raise OptionError("export writes a local folder: copy that with `aws s3 sync --delete`")
    with open_stack(args, "export the results") as stack:
        if args.format == "chunks":
            cutting = arguments.cutting_from(args)
            counts, changes = export_chunks(ResultStore.of(stack), args.prefix, args.folder, cutting)
            told = f"; changes: {changes.summary}"
        else:
            counts, told = export_table(ResultStore.of(stack), args.prefix, args.folder), ""
    print(", ".join(f"{count:,} {what}" for what, count in counts.items()) + told)
    return 0
