"""What a page tells machines of its product: in JSON-LD, microdata and Open Graph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pagepith.fields.microdata import read_microdata
from pagepith.fields.prices import stated_amount
from pagepith.metadata.schema import one_line
from pagepith.page.head import Head, schema_types
from pagepith.page.model import Page
from pagepith.words import tokens

Item = dict[str, Any]

_PRODUCT_TYPE = re.compile(r"(?:Individual|Some)?Product(?:s|Group|Model)?|Vehicle|Car|product")
_FORMER_PRICE = re.compile(r"Strikethrough|ListPrice|MSRP|SRP|RegularPrice")
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc")
_MOST_VALUES, _MOST_PRODUCTS = 200, 300
_LEAST_LIKENESS = 0.5


@dataclass
class Stated:
    """The values of each field, best first."""

    name: list[str] = field(default_factory=list)
    price: list[Decimal] = field(default_factory=list)
    regular_price: list[Decimal] = field(default_factory=list)
    currency: list[str] = field(default_factory=list)
    sku: list[str] = field(default_factory=list)
    product_id: list[str] = field(default_factory=list)
    gtin: list[str] = field(default_factory=list)
    brand: list[str] = field(default_factory=list)
    availability: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    rating: float | None = None
    review_count: int | None = None
    specifications: dict[str, str] = field(default_factory=dict)


def states_one_product(page: Page) -> bool:
    head = page.head
    names = {one_line(item.get("name")) for item in head.json_ld if _is_product(item) and "offers" in item}
    return len(names) == 1 or "product" in head.meta.get("og:type", "").split(":") or "price" in head.meta


def read_stated(page: Page, title: str | None) -> Stated:
    stated, head = Stated(), page.head
    microdata = read_microdata(page.tree)
    inner = [entity for item in head.json_ld for entity in _objects(item, "mainEntity")]
    by_id = {item["@id"]: item for item in head.json_ld if isinstance(item.get("@id"), str)}
    products = [item for item in (*head.json_ld, *inner, *microdata) if _is_product(item)][:_MOST_PRODUCTS]
    own = _of_this_page(products, f"{title or ''} {head.title}")
    if not any(map(_is_product, microdata)):
        own += [item for item in microdata if "price" in item][:1]
    for product in own:
        _add_product(stated, product, by_id, page.url or "")
    _add_open_graph(stated, head)
    return stated


def _is_product(item: Item) -> bool:
    return any(map(_PRODUCT_TYPE.fullmatch, schema_types(item)))


def _of_this_page(products: list[Item], title: str) -> list[Item]:
    """A page describes the products that it recommends, too. Its title names its own."""
    words = set(tokens(title, split_han=True))

    def likeness(product: Item) -> float:
        own = set(tokens(next(_texts(product, "name"), ""), split_han=True))
        return len(own & words) / len(own) if own else _LEAST_LIKENESS

    scores = list(map(likeness, products))
    if len(products) <= 2 and max(scores, default=0) < _LEAST_LIKENESS:
        return products
    least = max(max(scores, default=0) - 0.05, _LEAST_LIKENESS)
    named = [product for product, score in zip(products, scores, strict=True) if score >= least]
    nameless = [product for product in products if "name" not in product]
    return named + nameless * (len(nameless) == 1)


def _add_product(stated: Stated, product: Item, by_id: dict[str, Item], url: str) -> None:
    def objects(item: Item, key: str) -> list[Item]:
        return [by_id.get(str(each.get("@id")), {}) | each for each in _objects(item, key)]

    variants = objects(product, "hasVariant")
    offers = [offer for each in (product, *variants) for offer in objects(each, "offers")]
    offers = [each for offer in offers for each in (*objects(offer, "offers"), offer)]
    # The address may choose a variant.
    if query := url.partition("?")[2]:
        offers.sort(key=lambda offer: not next(_texts(offer, "url"), "").endswith(f"?{query}"))
    for offer in (*offers, product):
        for priced in (offer, *objects(offer, "priceSpecification")):
            is_former = _FORMER_PRICE.search(" ".join(_texts(priced, "priceType")))
            amounts = filter(None, map(stated_amount, _texts(priced, "price", "lowPrice")))
            (stated.regular_price if is_former else stated.price).extend(amounts)
            stated.currency += _texts(priced, "priceCurrency")
        stated.availability += _texts(offer, "availability")
    for each in (product, *offers, *variants):
        stated.sku += _texts(each, "sku")
        stated.gtin += _texts(each, *_GTINS)
    stated.product_id += _texts(product, "productID", "mpn", "productGroupID")
    stated.name += _texts(product, "name")
    stated.brand += _texts(product, "brand", "manufacturer")
    for brand in objects(product, "brand"):
        stated.brand += _texts(brand, "name")
    for each in (product, *variants[:1]):
        stated.images += _texts(each, "image", inner=("contentUrl", "url"))
    for each in objects(product, "additionalProperty"):
        if (name := next(_texts(each, "name"), "")) and (value := ", ".join(_texts(each, "value"))):
            stated.specifications.setdefault(name, " ".join([value, *_texts(each, "unitText")]))
    for rating in objects(product, "aggregateRating"):
        _add_rating(stated, rating)


def _add_rating(stated: Stated, rating: Item) -> None:
    value, best = (stated_amount(next(_texts(rating, key), "")) for key in ("ratingValue", "bestRating"))
    if stated.rating is None and value and value <= (best or 5):
        stated.rating = round(float(5 * value / (best or 5)), 2)
    count = re.sub(r"\D", "", next(_texts(rating, "reviewCount", "ratingCount"), "").removesuffix(".0"))
    if stated.review_count is None and 0 < len(count) < 10:
        stated.review_count = int(count)


def _add_open_graph(stated: Stated, head: Head) -> None:
    def values(*names: str) -> list[str]:
        found = (head.meta.get(f"{prefix}:{name}") for name in names for prefix in ("product", "og"))
        return [one_line(value) for value in found if value]

    stated.price += filter(None, map(stated_amount, values("sale_price:amount", "price:amount")))
    former = values("original_price:amount", "price:standard_amount")
    stated.regular_price += filter(None, map(stated_amount, former))
    stated.currency += values("price:currency")
    stated.availability += values("availability")
    stated.brand += values("brand")
    stated.product_id += values("retailer_item_id")
    stated.gtin += values("ean", "upc", "gtin")


def _values(item: Item, key: str) -> list[Any]:
    given = item.get(key, item.get(key[0].upper() + key[1:]))
    return given[:_MOST_VALUES] if isinstance(given, list) else [given]


def _objects(item: Item, key: str) -> list[Item]:
    return [value for value in _values(item, key) if isinstance(value, dict)]


def _texts(item: Item, *keys: str, inner: tuple[str, ...] = ("name", "@value")) -> Iterator[str]:
    for value in (value for key in keys for value in _values(item, key)):
        if isinstance(value, dict):
            value = next((each for key in inner for each in _values(value, key) if each), None)
        if type(value) in (str, int, float) and (text := one_line(str(value))):
            yield text
