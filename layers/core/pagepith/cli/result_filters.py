"""The filters that `results` and `backfill` share."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pagepith.cloud.aws.stack import Stack
    from pagepith.cloud.extraction.listing import Filters


def add_filters(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("only pages whose result").add_argument
    add("--status", choices=("pending", "provisional", "final", "failed"), help="has this status")
    add("--quality-below", type=_quality, metavar="0..1", help="has a lower quality")
    add("--min-quality", type=_quality, metavar="0..1", help="has at least this quality")
    add("--warning", metavar="NAME", help="has this warning, or this error")
    add("--site", metavar="HOST", help="is of this site")
    add("--model", metavar="VERSION", help="is by this model")
    add("--stale", action="store_true", help="is by another model than the one in service")


def filters_from(args: Namespace, stack: Stack) -> Filters:
    from pagepith.cloud.extraction.listing import Filters
    from pagepith.cloud.model_store import ModelStore

    given = {name: value for name, value in vars(args).items() if name in Filters.__dataclass_fields__}
    return Filters(**given, not_model=ModelStore(stack.bucket("Models")).in_service() if args.stale else None)


def _quality(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
