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
    if len(usable) < least:
        raise DataError(f"{need.format(least)}; found {len(usable)}")
    if len({example.source.site for example in usable}) < 2:
        raise DataError(f"only {usable[0].source.site} has pages to learn from: leave the other sites out")
