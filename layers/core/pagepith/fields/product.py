"""A page's product, from what it states and what it shows."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, TypeVar

from pagepith.fields._core import names_of
from pagepith.fields.availability import find_availability
from pagepith.fields.codes import find_gtin, find_sku, short_lines
from pagepith.fields.model import Product
from pagepith.fields.notation import Notation
from pagepith.fields.numbers import number_pattern, plain_digits, stated_count
from pagepith.fields.offers import asked_currency, shown_offer
from pagepith.fields.page_view import PageView
from pagepith.fields.shown_price import find_price
from pagepith.fields.specifications import labelled_values, specifications_among
from pagepith.fields.stated_product import Offer, Stated, read_stated
from pagepith.lazy import regex
from pagepith.metadata.language import locale_of
from pagepith.metadata.read import Metadata

T = TypeVar("T")

_BRAND = regex(
    r"(?:\w+ ?/ ?)?(?:brand(?: name)?|manufacturer|mar(?:ke|que|ca|ka)|merk|hersteller|fabricante?|бренд"
    r"|производитель|品牌)",
    re.IGNORECASE,
)
_UNFILLED = regex(r"[$%{<]|null$|undefined$|none$", re.IGNORECASE)
_RATING = regex(r"(?<![\d.,])([1-5](?:[.,]\d\d?)?) ?(?:out of|/|von|sur|de|su) ?5(?![\d/])")
_REVIEWS = (
    r"\+?\)? ?(?:(?:customer|global|verified) |kunden|件の|[条條]|개의? )?(?:reviews?|ratings?|bewertung"
    r"|rezension|avis|opini|recens|reseñas|valoracion|avaliaç|beoordeling|anmeldelse|отзыв|レビュー|评[价论]|리뷰)"
)
_SCALE_OF_RATING = regex(r"(?:out of|/|von|sur|de|su) ?5(?= \d)")
_LONGEST_LINE, _LONGEST_NAME, _MOST_IMAGES = 120, 40, 50
_BLOCKS_BEFORE, _BLOCKS_AFTER = 3, 25


class Sale(NamedTuple):
    """The offer that a page shows. Markdown needs only this much of its product."""

    price: Decimal | None
    currency: str | None
    regular_price: Decimal | None
    stated: Stated
    offer: Offer
    notation: Notation
    headline: int
    price_block: int | None
    lines: list[str]


def read_sale(view: PageView, metadata: Metadata) -> Sale:
    language = locale_of(view.page, metadata.language)
    stated = read_stated(view.page, metadata.title, language)
    currencies = {offer.currency for offer in stated.offers} - {None}
    notation = Notation(language, currencies.pop() if len(currencies) == 1 else None)
    headline = view.layout.headline
    if metadata.title_block is not None and metadata.title_block < headline + 4 * _BLOCKS_AFTER:
        headline = metadata.title_block
    asked, lines = find_price(view, headline, stated.offers, notation), short_lines(view, headline)
    offer = shown_offer(view, stated, asked, lines)
    price = asked.price or offer.price.value
    higher = (each for each in (asked.regular_price, offer.regular_price) if price and each and each > price)
    currency = asked_currency(asked, offer) if price else None
    return Sale(price, currency, _first(higher), stated, offer, notation, headline, asked.block, lines)


def read_product(view: PageView, metadata: Metadata, sale: Sale) -> Product:
    stated, offer, headline, lines = sale.stated, sale.offer, sale.headline, sale.lines
    near = range(max(headline - _BLOCKS_BEFORE, 0), min(headline + _BLOCKS_AFTER, len(view.texts)))
    # A product's own codes are often those of its first variant.
    others = {code for each in stated.offers for code in (each.sku, each.gtin)} - {offer.sku, offer.gtin}
    skus, gtins = (
        [code for code in (own, *codes) if code and not (own and code in others)]
        for own, codes in ((offer.sku, stated.sku), (offer.gtin, stated.gtin))
    )
    pairs = list(labelled_values(view, headline))
    brands = (
        *(brand.rpartition(": ")[2] for brand in stated.brand),
        *(pair.value for pair in pairs if _BRAND.fullmatch(pair.name)),
        *_named(view, near, "brand", "vendor", "manufacturer"),
    )
    near_lines = [plain_digits(view.texts[at]) for at in near if len(view.texts[at]) <= _LONGEST_LINE]
    rating = _first(found[1] for found in map(_RATING.search, near_lines) if found)
    images = map(view.addresses.resource, stated.images or [metadata.image or ""])
    return Product(
        # The heading comes first, since a stated name often includes the shop's name or a variant's.
        name=metadata.title if metadata.title_block is not None else _first(stated.name) or metadata.title,
        price=sale.price,
        currency=sale.currency,
        regular_price=sale.regular_price,
        sku=find_sku(view, lines, skus, _named(view, near, "sku")) or _first(stated.product_id),
        gtin=find_gtin(lines, gtins),
        brand=_first(brand for brand in brands if not _UNFILLED.match(brand)),
        availability=find_availability(view, headline, sale.price_block, offer.availability),
        rating=stated.rating or (min(float(rating.replace(",", ".")), 5) if rating else None),
        review_count=stated.review_count or _shown_reviews(near_lines, sale.notation) or stated.review_count,
        images=list(dict.fromkeys(filter(None, images)))[:_MOST_IMAGES],
        specifications=specifications_among(view, pairs, headline) | stated.specifications,
    )


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)


def _shown_reviews(lines: list[str], notation: Notation) -> int | None:
    pattern = re.compile(f"({number_pattern(notation.scale_language)})(?i:{_REVIEWS})")
    # Otherwise `4.5 out of 5 120 reviews` would have 5,120 of them.
    found = (pattern.search(_SCALE_OF_RATING.sub("|", " ".join(line.split()))) for line in lines)
    return _first(stated_count(each[1], notation) for each in found if each)


def _named(view: PageView, blocks: range, *names: str) -> list[str]:
    """The short phrases whose own element has one of these names, and that are no label."""
    return [
        phrase.text
        for phrase in (phrase for block in blocks for phrase in view.phrases(block))
        if len(phrase.text) <= _LONGEST_NAME and ":" not in phrase.text and phrase.text.lower() not in names
        if set(names) & {*re.split(r"[\W_]+", names_of(*phrase.marks[:2], view.container_of(phrase.block)))}
    ]
