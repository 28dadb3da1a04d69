"""`pagepith delete`"""

import sys
from argparse import ArgumentParser, Namespace

from pagepith.cli.main import FAILED
from pagepith.cli.stack_option import add_stack_option, open_stack


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "This cannot be undone. An object in another bucket stays; only what came from it goes."
    parser.add_argument(
        "keys", nargs="+", metavar="KEY", help="a key in the pages bucket, or s3://BUCKET/KEY"
    )
    add_stack_option(parser)


def run(args: Namespace) -> int:
    from pagepith.cloud.aws.buckets import split_address
    from pagepith.cloud.aws.messages import Pointer
    from pagepith.cloud.extraction.erasure import Erasure
    from pagepith.cloud.extraction.results import ResultStore

    status = 0
    with open_stack(args, "delete the page") as stack:
        erase = Erasure(ResultStore.of(stack), stack.bucket("Training"))
        for name in args.keys:
            bucket, key = split_address(name) if name.startswith("s3://") else (stack["PagesBucket"], name)
            if key and erase(Pointer(bucket=bucket, key=key)):
                print(f"deleted {name!r}")
            else:
                print(f"pagepith: there is no page or result with the key {name!r}", file=sys.stderr)
                status = FAILED
    return status
