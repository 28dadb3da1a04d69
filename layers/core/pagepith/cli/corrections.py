"""`pagepith corrections`: those in a folder of site profiles."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pagepith.cli.arguments import for_terminal, write_output
from pagepith.errors import DataError, OptionError
from pagepith.extractor import BASELINE, Extractor
from pagepith.settings import path_setting


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    listing = actions.add_parser("list", help="print each one's id, time and address, the oldest first")
    listing.add_argument("--site", metavar="HOST", help="only this site's")
    undo = actions.add_parser("undo", help="withdraw one")
    undo.add_argument("id")
    export = actions.add_parser("export", help="write the corrected pages as a corpus for `pagepith train`")
    export.add_argument("folder", type=Path)
    for action in (listing, undo, export):
        action.add_argument(
            "--site-profiles",
            type=Path,
            metavar="DIR",
            default=path_setting("SITE_PROFILES"),
            help="where they are kept (default: PAGEPITH_SITE_PROFILES)",
        )


def run(args: Namespace) -> int:
    if args.site_profiles is None:
        raise OptionError("give --site-profiles DIR, the folder that holds the corrections")
    if not args.site_profiles.is_dir():
        raise DataError(f"{args.site_profiles} is not a folder")
    extractor = Extractor(BASELINE, site_profiles=args.site_profiles)
    if args.action == "undo":
        extractor.undo_correction(args.id)
    elif args.action == "export":
        print(f"{extractor.export_corrections(args.folder):,} pages in {args.folder}", file=sys.stderr)
    else:
        lines = (
            f"{each.id}  {each.created_at:%Y-%m-%d %H:%M}  {for_terminal(each.url or '(no address)')}"
            + ("  (this page only)" if each.scope == "page" else "")
            for each in extractor.corrections(args.site)
        )
        write_output("\n".join(lines), None)
    return 0
