"""What the commands that work on a deployed stack share. boto3 is imported only when one runs."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pagepith.cloud.aws.stack import Stack


def add_stack_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stack",
        default=os.environ.get("PAGEPITH_STACK") or "pagepith",
        help="the CloudFormation stack's name (default: $PAGEPITH_STACK, or pagepith)",
    )


@contextmanager
def open_stack(args: Namespace, doing: str) -> Iterator[Stack]:
    from pagepith.cloud.aws.clients import aws_errors
    from pagepith.cloud.aws.stack import Stack

    with aws_errors(doing):
        yield Stack.find(args.stack)
