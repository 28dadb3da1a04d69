"""`pagepith extract-batch`: folders and archives."""

import signal
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import get_args

from tqdm import tqdm

from pagepith.batch.files import Kind, list_files
from pagepith.batch.formats import Form, Format
from pagepith.batch.guidance import Guidance
from pagepith.batch.items import Failure
from pagepith.batch.ledger import Version
from pagepith.batch.output import BatchOutput
from pagepith.batch.pool import Setup, run_all
from pagepith.batch.sources import Source, read_pages
from pagepith.cli import arguments
from pagepith.cli.main import BAD_INPUT
from pagepith.errors import DataError, OptionError
from pagepith.extractor import Extractor
from pagepith.scoring.bundle import EARLIER_DEFAULTS
from pagepith.settings import path_setting


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Run the same command again to carry on after an interrupt, or to add new pages."
    add = parser.add_argument
    add(
        "--archive-dir",
        type=Path,
        metavar="DIR",
        default=path_setting("DATA_DIR"),
        help="pages and archives (WARC, WACZ, zip, tar): a folder or one file (default: PAGEPITH_DATA_DIR)",
    )
    add(
        "--output-dir",
        type=Path,
        metavar="DIR",
        default=path_setting("OUTPUT_DIR"),
        help="default: PAGEPITH_OUTPUT_DIR",
    )
    add(
        "-f",
        "--format",
        choices=get_args(Format),
        default="json",
        help="a file for each page or, from jsonl on, one table of all pages (default: json)",
    )
    add("--json-as-text", action="store_true", help="in jsonl, write the fields of no fixed shape as strings")
    add("--max-files", type=arguments.positive_number, metavar="N", help="only the first N pages")
    add(
        "--workers",
        type=arguments.positive_number,
        metavar="N",
        help="processes (default: one for each core)",
    )
    arguments.add_extraction_arguments(parser)
    arguments.add_rendering_arguments(parser)
    arguments.add_chunk_arguments(parser)


def run(args: Namespace) -> int:
    for flag, folder in (("--archive-dir", args.archive_dir), ("--output-dir", args.output_dir)):
        if folder is None:
            raise OptionError(f"{flag} is required")
    if args.archive_dir.resolve(strict=True) == args.output_dir.resolve():
        raise OptionError("--output-dir must not be the archive's own folder")
    options, language_model = arguments.options_from(args), arguments.language_model_from(args)
    setup = Setup(args.model, options, args.site_profiles, args.site_rules, language_model, args.site_memory)
    form = Form(args.format, arguments.cutting_from(args), args.json_as_text)
    kinds = Counter(entry.kind for entry in list_files(args.archive_dir, args.output_dir.resolve()))
    archives = kinds["warc"] + kinds["zip"] + kinds["tar"]
    if not kinds["page"] and not archives:
        links = f", only {kinds['link']:,} links to folders, which are not followed" if kinds["link"] else ""
        raise DataError(f"{args.archive_dir} holds no HTML or WARC files{links}")
    total = args.max_files if archives else min(kinds["page"], args.max_files or kinds["page"])
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            BatchOutput(args.output_dir, args.format, _settings(setup, form)) as output,
            tqdm(total=total, unit="page", disable=None) as progress,
        ):
            counts = _extract_all(args, setup, form, output, progress)
    finally:
        signal.signal(signal.SIGTERM, usual)
    told = [f"{count:,} {what}" for what, count in counts.items() if count or what == "extracted"]
    listed = f"; failures are in {output.failures_path}" if counts["failed"] else ""
    print(f"{', '.join(told)}{listed}", file=sys.stderr)
    return BAD_INPUT if counts["failed"] else 0


def _settings(setup: Setup, form: Form) -> list[str]:
    """What must stay the same for a folder's results to be alike."""
    chosen = {
        option.name: getattr(setup.options, option.name)
        for option in fields(setup.options)
        if getattr(setup.options, option.name) != option.default and option.name != "max_bytes"
    }
    if form.name == "chunks":
        chosen["chunks"] = form.cutting.size, form.cutting.overlap
    if form.json_as_text:
        chosen["json_as_text"] = True
    if setup.language_model:
        chosen["language_model"] = setup.language_model.model
    # A run that began with the shipped bundle of its day carries on with today's.
    models = (Extractor(*setup).model_version, *(() if setup.model else EARLIER_DEFAULTS))
    return [f"{model} {chosen}" for model in models]


def _extract_all(
    args: Namespace, setup: Setup, form: Form, output: BatchOutput, progress: tqdm
) -> Counter[str]:
    counts = Counter({"extracted": 0})
    left_out: Counter[Kind] = Counter()
    versions: deque[Version] = deque()
    guidance = Guidance(setup)

    def unfinished() -> Iterator[Source | Failure]:
        entries = list_files(args.archive_dir, args.output_dir.resolve())
        sources = (page for entry in entries for page in read_pages(entry, setup.options.max_bytes, left_out))
        for source in islice(sources, args.max_files):
            version = Version()
            if isinstance(source, Source) and isinstance(source.html, bytes):
                version = Version.of(source.html, (source.url or "") + guidance.of(source.url))
            if isinstance(source, Source) and output.is_done(source.name, version):
                counts["done before"] += 1
                progress.update()
            else:
                versions.append(version)
                yield source

    with closing(run_all(unfinished(), setup, args.workers, form)) as outcomes:
        for outcome in outcomes:
            version = versions.popleft()
            if isinstance(outcome, Failure):
                output.add_failure(outcome)
                name = arguments.for_terminal(outcome.source)
                progress.write(f"{name}: {outcome.message} [{outcome.code}]", file=sys.stderr)
            else:
                output.add(outcome, version)
            counts["failed" if isinstance(outcome, Failure) else "extracted"] += 1
            progress.update()
    counts["other files left out"] = left_out["other"]
    counts["links not followed"] = left_out["link"]
    counts["written under hashed names"] = output.moved
    return counts
