"""Scoring a page's product and posts against their labels."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import NamedTuple
from urllib.parse import urljoin

from pagepith.evaluation.corpus import LabelledPost
from pagepith.evaluation.measures import word_score
from pagepith.fields.model import Post, Product
from pagepith.fields.notation import currency_of

_LEAST_POST_F1 = 0.8


class Tally(NamedTuple):
    right: int
    given: int
    expected: int


def product_tallies(product: Product | None, labels: Mapping[str, Sequence[str]]) -> dict[str, Tally]:
    values = {name: getattr(product, name, None) for name in labels}
    return {
        name: Tally(
            any(_agrees(name, value, label) for label in labels[name]), value is not None, bool(labels[name])
        )
        for name, value in values.items()
    }


def post_tallies(posts: Sequence[Post], labels: Sequence[LabelledPost], url: str | None) -> dict[str, Tally]:
    """Each labelled post is matched at most once. Authors are counted over the posts that are right."""
    free, claimed = list(labels), []
    for post in posts:
        scores = [word_score(post.text, label.text, split_han=True).f1 for label in free]
        if max(scores, default=0) >= _LEAST_POST_F1:
            claimed.append((post, free.pop(scores.index(max(scores)))))
    signed = [_is_by(post, label.user, url or "") for post, label in claimed if label.user]
    return {
        "posts": Tally(len(claimed), len(posts), len(labels)),
        "post_authors": Tally(sum(signed), len(signed), len(signed)),
    }


def _agrees(name: str, value: object, label: str) -> bool:
    if name.endswith("price"):
        with suppress(InvalidOperation):
            return value == Decimal(label)
    if name == "currency":
        # The sign `$` is printed for many currencies.
        return value == currency_of(label) or (label == "$" and str(value).endswith("D"))
    return value == label.strip()


def _is_by(post: Post, user: str, url: str) -> bool:
    """A label is a name, or the address of a profile as the page wrote it."""
    if post.author == user.strip():
        return True
    with suppress(ValueError):
        address = post.author_url or ""
        return address == urljoin(url, user) or (
            ("/" in user or "?" in user) and address.endswith(user.lstrip("./"))
        )
    return False
