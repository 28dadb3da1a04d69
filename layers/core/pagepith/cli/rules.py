"""`pagepith rules`: the site rules that a stack follows."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pagepith.cli.stack_option import add_stack_option, open_stack
from pagepith.sites.rules import SiteRules


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    push = actions.add_parser("push", help="check a file of rules, and put it in service")
    push.add_argument("file", type=Path)
    for action in (push, actions.add_parser("show", help="print the file that is in service")):
        add_stack_option(action)


def run(args: Namespace) -> int:
    from pagepith.cloud.model_store import SITE_RULES

    with open_stack(args, "use the model bucket") as stack:
        if args.action == "show":
            sys.stdout.buffer.write(stack.bucket("Models").read(SITE_RULES)[0] or b"")
        else:
            data = args.file.read_bytes()
            count = len(SiteRules.parse(data, str(args.file)).rules)
            stack.bucket("Models").put(SITE_RULES, data, ContentType="application/toml")
            print(f"{count} rules are in service, within ModelRefreshSeconds")
    return 0
