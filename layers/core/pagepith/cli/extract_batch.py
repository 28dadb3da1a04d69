"""`pagepith extract-batch`: folders and archives."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from pagepith.batch.archive_run import Archive, ArchiveRun
from pagepith.batch.files import list_files
from pagepith.batch.formats import Outcome
from pagepith.batch.output import BatchOutput
from pagepith.cli import arguments, batch_arguments
from pagepith.errors import DataError, OptionError
from pagepith.settings import path_setting


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Run the same command again to carry on after an interrupt, or to bring the output up to date."
    )
    add = parser.add_argument
    add(
        "--archive-dir",
        type=Path,
        metavar="DIR",
        default=path_setting("DATA_DIR"),
        help="pages and archives (WARC, WACZ, zip, tar): a folder or one file (default: PAGEPITH_DATA_DIR)",
    )
    add(
        "--keep-missing", action="store_true", help="keep the results of pages that the archive no longer has"
    )
    add(
        "--only-archive",
        action="store_true",
        help="this archive replaces those of earlier runs into the output",
    )
    add("--max-files", type=arguments.positive_number, metavar="N", help="only the first N pages")
    add(
        "--workers",
        type=arguments.positive_number,
        metavar="N",
        help="processes (default: one for each core)",
    )
    batch_arguments.add_output_arguments(parser)


def run(args: Namespace) -> int:
    if args.archive_dir is None:
        raise OptionError("--archive-dir is required")
    setup, form = batch_arguments.setup_from(args), batch_arguments.form_from(args)
    if args.archive_dir.resolve(strict=True) == args.output_dir.resolve():
        raise OptionError("--output-dir must not be the archive's own folder")
    total = _count_pages(args)
    with (
        batch_arguments.stopping_on_sigterm(),
        BatchOutput(args.output_dir, form, batch_arguments.settings_of(setup, form)) as output,
        tqdm(total=total, unit="page", disable=None) as progress,
    ):

        def on_page(outcome: Outcome | None) -> None:
            progress.update()
            if outcome:
                batch_arguments.show(outcome, progress)

        archive = Archive(args.archive_dir, args.max_files, args.only_archive, args.keep_missing)
        batch = ArchiveRun(archive, setup, form, output)
        batch.run(args.workers, on_page)
        if not args.max_files and (unplaced := batch.pages.unplaced()):
            progress.write(
                f"pagepith: {unplaced:,} pages that an earlier release wrote are not in this archive. "
                "They stay, since they may be another's: --only-archive removes them",
                file=sys.stderr,
            )
    return batch_arguments.summarise(output)


def _count_pages(args: Namespace) -> int | None:
    """None if only reading the archives would tell."""
    kinds = Counter(entry.kind for entry in list_files(args.archive_dir, args.output_dir.resolve()))
    if kinds["warc"] + kinds["zip"] + kinds["tar"]:
        return args.max_files
    if not kinds["page"]:
        links = f", only {kinds['link']:,} links to folders, which are not followed" if kinds["link"] else ""
        hidden = f", but for {kinds['hidden']:,} hidden names, which are not read" if kinds["hidden"] else ""
        raise DataError(f"{args.archive_dir} holds no HTML or WARC files{links}{hidden}")
    return min(kinds["page"], args.max_files or kinds["page"])
