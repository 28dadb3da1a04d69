"""A page's product, from what it states and what it shows."""

import re
from collections.abc import Iterable
from typing import TypeVar

from pagepith.fields.availability import shown_availability, stated_availability
from pagepith.fields.codes import find_gtin, find_sku
from pagepith.fields.model import Product
from pagepith.fields.page_view import PageView, names_of
from pagepith.fields.prices import currency_of
from pagepith.fields.shown_price import Asked, find_price
from pagepith.fields.specifications import labelled_values
from pagepith.fields.stated_product import Stated, read_stated
from pagepith.metadata.model import Metadata

T = TypeVar("T")

_BRAND = re.compile(
    r"(?:\w+ ?/ ?)?(?:brand(?: name)?|manufacturer|mar(?:ke|que|ca|ka)|merk|hersteller|fabricante?|бренд"
    r"|производитель|品牌)",
    re.IGNORECASE,
)
_UNFILLED = re.compile(r"[$%{<]|null$|undefined$|none$", re.IGNORECASE)
_RATING = re.compile(r"(?<![\d.,])([1-5](?:[.,]\d\d?)?) ?(?:out of|/|von|sur|de|su) ?5(?![\d/])")
_REVIEWS = re.compile(
    r"(?<![\d.,])(\d{1,3}(?:[,.]?\d{3}){0,2})\)? (?:customer )?"
    r"(?:reviews?|ratings?|bewertung|avis|opinion|recension|отзыв)",
    re.IGNORECASE,
)
_LONGEST_LINE, _LONGEST_NAME, _MOST_IMAGES = 120, 40, 50
_BLOCKS_BEFORE, _BLOCKS_AFTER = 3, 25
_LEAST_SCORE_OF_SPECIFICATION = 0.2


def read_product(view: PageView, metadata: Metadata) -> Product:
    stated = read_stated(view.page, metadata.title)
    headline = view.layout.headline
    if metadata.title_block is not None and metadata.title_block < headline + 4 * _BLOCKS_AFTER:
        headline = metadata.title_block
    near = range(max(headline - _BLOCKS_BEFORE, 0), min(headline + _BLOCKS_AFTER, len(view.texts)))
    asked = find_price(view, headline, stated.price)
    pairs = list(labelled_values(view, headline))
    brands = (
        *(brand.rpartition(": ")[2] for brand in stated.brand),
        *(value for _, name, value in pairs if _BRAND.fullmatch(name)),
        *_named(view, near, "brand", "vendor", "manufacturer"),
    )
    rating, reviews = _said(view, near, _RATING), _said(view, near, _REVIEWS)
    listed = {name: value for at, name, value in pairs if view.scores[at] > _LEAST_SCORE_OF_SPECIFICATION}
    images = map(view.addresses.resource, stated.images or [metadata.image or ""])
    return Product(
        # The heading, where there is one: a stated name often has the shop's or a variant's added.
        name=metadata.title if metadata.title_block is not None else _first(stated.name) or metadata.title,
        price=asked.price,
        currency=_currency(asked, stated),
        regular_price=asked.regular_price
        or _first(amount for amount in stated.regular_price if asked.price and amount > asked.price),
        sku=find_sku(view, headline, stated, _named(view, near, "sku")),
        gtin=find_gtin(view, headline, stated),
        brand=_first(brand for brand in brands if not _UNFILLED.match(brand)),
        availability=_first(map(stated_availability, stated.availability))
        or shown_availability(view, headline, asked.block),
        rating=stated.rating or (min(float(rating.replace(",", ".")), 5) if rating else None),
        review_count=stated.review_count
        or (int(re.sub(r"\D", "", reviews)) if reviews else stated.review_count),
        images=list(dict.fromkeys(filter(None, images)))[:_MOST_IMAGES],
        specifications=listed | stated.specifications,
    )


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)


def _currency(asked: Asked, stated: Stated) -> str | None:
    """A price that is only shown may have been converted for the visitor."""
    printed = currency_of(asked.sign)
    if asked.price is None or (printed and printed.isupper() and asked.price not in stated.price):
        return printed
    return currency_of(_first(stated.currency)) or printed


def _said(view: PageView, blocks: range, pattern: re.Pattern[str]) -> str | None:
    lines = (view.texts[block] for block in blocks if len(view.texts[block]) <= _LONGEST_LINE)
    return _first(found[1] for line in lines if (found := pattern.search(line)))


def _named(view: PageView, blocks: range, *names: str) -> list[str]:
    """The short phrases whose own element has one of these names, and that are no label."""
    return [
        phrase.text
        for phrase in (phrase for block in blocks for phrase in view.phrases(block))
        if len(phrase.text) <= _LONGEST_NAME and ":" not in phrase.text and phrase.text.lower() not in names
        if set(names) & {*re.split(r"[\W_]+", names_of(*phrase.marks[:2], view.container_of(phrase.block)))}
    ]
