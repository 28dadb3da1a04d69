"""`pagepith review`: correct a folder's pages in the browser."""

import logging
import socket
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from itertools import chain
from pathlib import Path

from pagepith.batch.files import SKIPPED, list_files
from pagepith.cli import arguments
from pagepith.errors import DataError, OptionError
from pagepith.extractor import Extractor

_DEFAULT_PROFILES = ".site-profiles"


def configure(parser: ArgumentParser) -> None:
    parser.epilog = f"Without --site-profiles, corrections are kept in DIR/{_DEFAULT_PROFILES}."
    parser.add_argument("folder", type=Path, metavar="DIR", help="pages and archives, as for extract-batch")
    parser.add_argument("--port", type=int, default=0, help="on 127.0.0.1 (default: any that is free)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    arguments.add_extractor_arguments(parser)


def run(args: Namespace) -> int:
    from werkzeug.serving import make_server

    from pagepith.review.app import create_app
    from pagepith.review.edits import EditStore
    from pagepith.review.folder import Folder
    from pagepith.review.sources import page_sources
    from pagepith.review.worker import Worker

    if not args.folder.is_dir():
        raise DataError(f"{args.folder} is not a folder")
    profiles = args.site_profiles or args.folder / _DEFAULT_PROFILES
    extractor = Extractor(args.model, arguments.options_from(args), profiles, args.site_rules)
    files = (each for each in list_files(args.folder, profiles.resolve()) if each.kind not in SKIPPED)
    if (first := next(files, None)) is None:
        raise DataError(f"{args.folder} holds no HTML or WARC files")
    sources = page_sources(chain([first], files), args.max_bytes)
    folder = Folder(sources, extractor, EditStore(profiles / "review"))
    with _listen(args.port) as listener, Worker(folder.work) as worker:
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        server = make_server("127.0.0.1", 0, create_app(folder, worker), threaded=True, fd=listener.fileno())
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(address, flush=True)
        print(
            f"Ctrl-C stops it. Extract with --site-profiles {profiles} to follow the corrections.",
            file=sys.stderr,
        )
        if not args.no_browser:
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise OptionError(f"cannot use port {port}: {error}") from error
