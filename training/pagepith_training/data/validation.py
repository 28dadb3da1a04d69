"""Refusing a corpus that is too small before any time is spent on it."""

from collections.abc import Sequence

from pagepith.errors import DataError
from pagepith_training.data.examples import Example
from pagepith_training.settings import MIN_PAGES

MIN_LABELLED_PAGES = 20


def check_enough(examples: Sequence[Example], from_scratch: bool) -> None:
    if from_scratch:
        usable = [e for e in examples if e.teaches and e.source.text is not None]
        least, need = (
            MIN_LABELLED_PAGES,
            "training from scratch needs {} pages whose reference text is in their HTML",
        )
    else:
        usable = [e for e in examples if e.weight]
        least, need = MIN_PAGES, "training needs {} pages with text"
    sites = {example.source.site for example in usable}
    if len(usable) < least or len(sites) < 2:
        raise DataError(
            f"{need.format(least)}, from at least 2 sites so that one can be held out; "
            f"found {len(usable)} from {len(sites)}"
        )
