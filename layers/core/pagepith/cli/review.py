"""`pagepith review`: correct a folder's pages in the browser."""

import logging
import socket
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from pagepith.batch.files import list_files
from pagepith.batch.sources import read_pages
from pagepith.cli import arguments
from pagepith.corrections.store import FolderCorrections
from pagepith.errors import DataError, OptionError
from pagepith.extractor import Extractor, Stores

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

    if not args.folder.is_dir():
        raise DataError(f"{args.folder} is not a folder")
    profiles = args.site_profiles or args.folder / _DEFAULT_PROFILES
    # Without site memory, so that nothing but a correction changes a page.
    stores = Stores(corrections=FolderCorrections(profiles))
    extractor = Extractor(args.model, arguments.options_from(args), stores, args.site_rules)
    entries = list_files(args.folder, profiles.resolve())
    sources = (page for entry in entries for page in read_pages(entry, args.max_bytes))
    with _listen(args.port) as listener:
        progress = tqdm(sources, "Extracting", unit="page", disable=None)
        folder = Folder(progress, extractor, EditStore(profiles / "review"))
        if not len(folder):
            raise DataError(f"{args.folder} holds no page with text")
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        server = make_server("127.0.0.1", 0, create_app(folder), threaded=True, fd=listener.fileno())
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
