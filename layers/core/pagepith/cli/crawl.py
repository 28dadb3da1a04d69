"""`pagepith crawl`: a site, a sitemap, a feed or a list of addresses."""

import math
import re
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tqdm import tqdm

from pagepith.batch.items import Failure
from pagepith.batch.output import BatchOutput
from pagepith.cli import arguments, batch_arguments
from pagepith.cli.stack_option import add_stack_option, open_stack
from pagepith.crawl.address_files import read_address_file
from pagepith.crawl.engine import Engine
from pagepith.crawl.handler import Session
from pagepith.crawl.plan import DEFAULT_MAX_PAGES, DEFAULT_MAX_REPEATS, Plan
from pagepith.crawl.run import Crawl, Tools
from pagepith.crawl.state import State
from pagepith.crawl.uploads import Destination, Uploads
from pagepith.crawl.urls import normalised, origin_of, place_of
from pagepith.errors import OptionError
from pagepith.source.markup import without_credentials
from pagepith.web.fetch import DEFAULT_TIMEOUT, check_timeout
from pagepith.web.urls import check_address, is_address

Credentials = dict[str, tuple[str, str]]


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Run the same command again to carry on after an interrupt, or to bring the output up to date."
    )
    number = arguments.positive_number
    parser.add_argument(
        "starts",
        nargs="+",
        metavar="START",
        help="the address of a page, sitemap or feed; or a file of addresses",
    )
    add = parser.add_argument_group("where to go").add_argument
    add(
        "--scope",
        action="append",
        default=[],
        metavar="URL",
        help="stay under this (default: the start's folder)",
    )
    for name, told in (("include", "only the"), ("exclude", "none of the")):
        add(
            f"--{name}-url",
            type=_pattern,
            action="append",
            default=[],
            metavar="REGEX",
            help=f"{told} addresses that match",
        )
    add(
        "--max-depth",
        type=_depth,
        metavar="N",
        help="follow at most N links in a row, also from listed pages",
    )
    add("--max-pages", type=number, default=DEFAULT_MAX_PAGES, metavar="N", help="default: %(default)s")
    add(
        "--max-repeats",
        type=number,
        default=DEFAULT_MAX_REPEATS,
        metavar="N",
        help="leave a calendar or the like after N pages that say nothing new (default: %(default)s)",
    )
    add = parser.add_argument_group("how fast").add_argument
    add("--concurrency", type=number, default=2, metavar="N", help="requests to a host at once (default: 2)")
    add(
        "--delay", type=float, default=0, metavar="SECONDS", help="between them, if Crawl-delay asks for less"
    )
    add(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for one (default: %(default)g)",
    )
    add("--workers", type=number, default=1, metavar="N", help="processes that extract (default: 1)")
    parser.add_argument("--upload", action="store_true", help="also keep the pages in a stack's pages bucket")
    add_stack_option(parser)
    batch_arguments.add_output_arguments(parser)


def run(args: Namespace) -> int:
    check_timeout(args.timeout)
    if not 0 <= args.delay < math.inf:
        raise OptionError(f"the delay must be a number of seconds from 0, not {args.delay}")
    credentials: Credentials = {}
    plan, setup = _plan(args, credentials), batch_arguments.setup_from(args)
    form = batch_arguments.form_from(args)
    settings = [f"crawl {each}" for each in batch_arguments.settings_of(setup, form)]
    with batch_arguments.stopping_on_sigterm(), ExitStack() as held:
        destination = _destination(args, held) if args.upload else None
        output = held.enter_context(BatchOutput(args.output_dir, form, settings))
        state = held.enter_context(closing(State(args.output_dir)))
        progress = held.enter_context(_Progress(state))
        engine = held.enter_context(Engine(Session(args.timeout, args.delay, credentials), args.concurrency))
        uploads = Uploads(destination, state, args.max_bytes) if destination else None
        is_complete = Crawl(
            plan, state, output, Tools(setup, form, args.workers, engine, uploads, progress.on_visit)
        ).run()
    if not is_complete:
        print(
            "pagepith: the crawl may have missed pages, so none was removed for not being found",
            file=sys.stderr,
        )
    return batch_arguments.summarise(output)


class _Progress(tqdm):
    def __init__(self, state: State) -> None:
        super().__init__(unit="page", disable=None)
        self._state, self._next_count = state, 0.0

    def on_visit(self, failure: Failure | None) -> None:
        if failure:
            batch_arguments.show(failure, self)
        if self.disable:
            return
        self.update()
        if time.monotonic() > self._next_count:
            self.n, self.total = self._state.counts()
            self._next_count = time.monotonic() + 0.5


def _plan(args: Namespace, credentials: Credentials) -> Plan:
    names: list[str] = []
    starts: list[str] = []
    listed: list[str] = []
    is_partial = False
    for given in args.starts:
        if "://" in given or not Path(given).exists():
            if not is_address(given):
                raise OptionError(
                    f"{without_credentials(given)!r} is no file, and no address that begins with http:// or https://"
                )
            starts.append(_address(given, credentials))
            names.append(starts[-1])
        else:
            listing = read_address_file(Path(given))
            (starts if listing.is_index else listed).extend(
                _address(url, credentials) for url in listing.addresses
            )
            names.append(Path(given).name)
            is_partial |= listing.is_feed
    scopes = tuple(f"{place_of(_address(url, credentials)).rstrip('/')}/" for url in args.scope)
    patterns, limits = (
        (tuple(args.include_url), tuple(args.exclude_url)),
        (args.max_depth, args.max_pages, args.max_repeats),
    )
    return Plan(tuple(names), tuple(starts), tuple(listed), is_partial, scopes, *patterns, *limits)


def _address(given: str, credentials: Credentials) -> str:
    """Its password moves to `credentials`, and is stored nowhere."""
    check_address(given)
    if not (url := normalised(given)):
        raise OptionError(f"{without_credentials(given)[:200]!r} is too long or malformed to be crawled")
    parts = urlsplit(given)
    if parts.username is not None:
        for origin in (origin_of(url), origin_of(url).replace("http://", "https://")):
            credentials[origin] = unquote(parts.username), unquote(parts.password or "")
    return url


def _destination(args: Namespace, held: ExitStack) -> Destination:
    from pagepith.cloud.extraction.crawled_pages import CrawledPages  # needs an extra
    from pagepith.cloud.extraction.results import ResultStore

    stack = held.enter_context(open_stack(args, "upload the pages"))
    return CrawledPages(stack.bucket("Pages"), ResultStore.of(stack))


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise ArgumentTypeError(f"{text!r} is no regular expression: {error}") from error


def _depth(text: str) -> int:
    return 0 if text == "0" else arguments.positive_number(text)
