"""What `extract-batch` and `crawl` share: their output's arguments, its settings, and the summary."""

import re
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import get_args

from tqdm import tqdm

from pagepith.batch.changes import CHANGES_NAME
from pagepith.batch.filters import ANY_WARNING, UNKNOWN_LANGUAGE, Filters
from pagepith.batch.formats import Form, Format, Outcome
from pagepith.batch.items import Failure
from pagepith.batch.output import FAILED_NAME, SKIPPED_NAME, BatchOutput
from pagepith.batch.pool import Setup
from pagepith.batch.warning_names import WARNINGS
from pagepith.cli import arguments
from pagepith.cli.main import BAD_INPUT
from pagepith.errors import OptionError
from pagepith.extractor import Extractor
from pagepith.options import PAGE_TYPES
from pagepith.scoring.bundle import EARLIER_DEFAULTS
from pagepith.settings import path_setting


def add_output_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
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
    add("--mark-duplicates", action="store_true", help="list exact and near duplicates in duplicates.jsonl")
    add = parser.add_argument_group("which pages to keep (lists are separated by commas)").add_argument
    add("--min-quality", type=float, default=0, metavar="0..1", help="only pages of at least this quality")
    for flag, pattern, wanted in (
        ("--keep-types", "|".join(PAGE_TYPES), f"page types: {', '.join(PAGE_TYPES)}"),
        (
            "--keep-languages",
            "[a-z]{2,3}(-[a-z0-9]+)*",
            f"tags such as en or pt-BR, or {UNKNOWN_LANGUAGE} for none",
        ),
        (
            "--drop-warnings",
            "|".join((*WARNINGS, ANY_WARNING)),
            f"warnings such as login_wall, or {ANY_WARNING}",
        ),
    ):
        add(flag, type=_list_of(pattern, wanted), action="extend", default=[], metavar="LIST", help=wanted)
    arguments.add_extraction_arguments(parser)
    arguments.add_rendering_arguments(parser)
    arguments.add_chunk_arguments(parser)


def _list_of(pattern: str, wanted: str) -> Callable[[str], list[str]]:
    def names_in(text: str) -> list[str]:
        names = text.lower().replace(",", " ").split()
        if not names or not all(re.fullmatch(pattern, name) for name in names):
            raise ArgumentTypeError(f"{text!r} is no list of {wanted}")
        return names

    return names_in


def setup_from(args: Namespace) -> Setup:
    if args.output_dir is None:
        raise OptionError("--output-dir is required")
    options, language_model = arguments.options_from(args), arguments.language_model_from(args)
    return Setup(args.model, options, args.site_profiles, args.site_rules, language_model, args.site_memory)


def form_from(args: Namespace) -> Form:
    lists = (
        tuple(sorted(set(names))) for names in (args.keep_types, args.keep_languages, args.drop_warnings)
    )
    filters = Filters(args.min_quality, *lists)
    return Form(args.format, arguments.cutting_from(args), args.json_as_text, filters, args.mark_duplicates)


def settings_of(setup: Setup, form: Form) -> list[str]:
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


@contextmanager
def stopping_on_sigterm() -> Iterator[None]:
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def show(outcome: Outcome, progress: tqdm) -> None:
    if isinstance(outcome, Failure):
        told = f"{arguments.for_terminal(outcome.source)}: {arguments.for_terminal(outcome.message)}"
        progress.write(f"{told} [{outcome.code}]", file=sys.stderr)


def summarise(output: BatchOutput) -> int:
    """Prints the last line, and returns the exit status."""
    counts = [f"{count:,} {what}" for what, count in output.counts.items() if count or what == "extracted"]
    lists = [f"failures are in {output.folder / FAILED_NAME}"] if output.counts["failed"] else []
    if output.skipped:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in output.skipped.most_common())
        counts.append(f"{output.skipped.total():,} skipped ({reasons})")
        lists.append(f"what was skipped is in {output.folder / SKIPPED_NAME}")
    if output.changes:
        lists.append(f"{output.folder / CHANGES_NAME} has {output.changes.summary}")
    print("; ".join([", ".join(counts), *lists]), file=sys.stderr)
    return BAD_INPUT if output.counts["failed"] else 0
