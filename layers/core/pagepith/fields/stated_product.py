"""What a page tells machines of its product: in JSON-LD, microdata and Open Graph."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import parse_qsl

from pagepith.fields.microdata import read_microdata
from pagepith.fields.notation import Currency, Notation, currency_of
from pagepith.fields.numbers import Reading, stated_count, stated_number
from pagepith.fields.prices import stated_amount
from pagepith.lazy import regex
from pagepith.metadata.linked_data import Item, LinkedData, one_line
from pagepith.page.head import Head, schema_types
from pagepith.page.model import Page
from pagepith.words import tokens

_PRODUCT_TYPE = regex(r"(?:Individual|Some)?Product(?:s|Group|Model)?|Vehicle|Car|product")
_FORMER_PRICE = regex(r"Strikethrough|ListPrice|MSRP|SRP|RegularPrice")
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc")
_MOST_OBJECTS, _MOST_PRODUCTS, _MOST_OFFERS, _LONGEST_ADDRESS = 1000, 300, 500, 1000
_LEAST_LIKENESS = 0.5


class Offer(NamedTuple):
    """One variant at one price."""

    group: int
    """Offers of one group are alternatives. Other groups describe the same product again."""
    price: Reading = Reading()
    regular_price: Decimal | None = None
    currency: str | None = None
    availability: str | None = None
    sku: str | None = None
    gtin: str | None = None
    url: str = ""
    label: str = ""
    """The variant's name, size and colour."""
    is_addressed: bool = False
    """Whether the page's own address chooses it."""


@dataclass
class Stated:
    """The values of each field, best first."""

    offers: list[Offer] = field(default_factory=list)
    name: list[str] = field(default_factory=list)
    sku: list[str] = field(default_factory=list)
    gtin: list[str] = field(default_factory=list)
    """The codes of the product as a whole. Its variants' are in their offers."""
    product_id: list[str] = field(default_factory=list)
    brand: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    rating: float | None = None
    review_count: int | None = None
    specifications: dict[str, str] = field(default_factory=dict)


def states_one_product(page: Page) -> bool:
    head, data = page.head, LinkedData(page.head.json_ld)
    products = filter(_is_product, head.json_ld[:_MOST_OBJECTS])
    sold = (item for item in products if data.values(item, "offers") or data.values(item, "hasVariant"))
    names = {data.text(item, "name") for item in sold}
    return len(names) == 1 or "product" in head.meta.get("og:type", "").split(":") or "price" in head.meta


def read_stated(page: Page, title: str | None, language: str) -> Stated:
    head, data = page.head, LinkedData(page.head.json_ld)
    linked, microdata = head.json_ld[:_MOST_OBJECTS], read_microdata(page.tree)
    inner = [entity for item in linked for entity in data.objects(item, "mainEntity")]
    offered = [
        {**each, "offers": item} if len(each) < _MOST_OBJECTS else each
        for item in linked
        for each in data.objects(item, "itemOffered")[:1]
    ]
    products = [item for item in (*linked, *inner, *offered, *microdata) if _is_product(item)]
    own = _of_this_page(data, products[:_MOST_PRODUCTS], f"{title or ''} {head.title}")
    if not any(map(_is_product, microdata)):
        own += [item for item in microdata if "price" in item][:1]
    reader = _Reader(data, Notation(language), page.url or "")
    for group, product in enumerate(own):
        reader.add_product(product, group)
    reader.add_open_graph(head, len(own))
    return reader.stated


def _is_product(item: Item) -> bool:
    return any(map(_PRODUCT_TYPE.fullmatch, schema_types(item)))


def _of_this_page(data: LinkedData, products: list[Item], title: str) -> list[Item]:
    """A page also describes the products that it recommends. Its own are those that its title names."""
    words = set(tokens(title, split_han=True))
    names = [data.text(product, "name") for product in products]

    def likeness(name: str) -> float:
        own = set(tokens(name, split_han=True))
        return len(own & words) / len(own) if own else _LEAST_LIKENESS

    scores = list(map(likeness, names))
    if len(products) <= 2 and max(scores, default=0) < _LEAST_LIKENESS:
        return products
    least = max(max(scores, default=0) - 0.05, _LEAST_LIKENESS)
    named = [
        product
        for product, score in zip(products, scores, strict=True)
        if score >= least or (score >= _LEAST_LIKENESS and _is_variant(data, product))
    ]
    nameless = [product for product, name in zip(products, names, strict=True) if not name]
    return named + nameless * (len(nameless) == 1 and least > _LEAST_LIKENESS)


def _is_variant(data: LinkedData, product: Item) -> bool:
    return bool(data.values(product, "isVariantOf") or data.values(product, "inProductGroupWithID"))


def _address_parts(url: str) -> tuple[str, set[tuple[str, str]]]:
    """The last part of the path, and the parameters with the fragment."""
    rest, _, fragment = url[:_LONGEST_ADDRESS].partition("#")
    path, _, query = rest.partition("?")
    return path.rstrip("/").rpartition("/")[2], {*parse_qsl(query), *[("#", fragment)] * bool(fragment)}


class _Reader:
    def __init__(self, data: LinkedData, notation: Notation, url: str) -> None:
        self._data, self._notation, self._address = data, notation, _address_parts(url)
        self.stated = Stated()

    def add_product(self, product: Item, group: int) -> None:
        data, stated = self._data, self.stated
        variants, is_variant = data.objects(product, "hasVariant"), _is_variant(data, product)
        stated.name += data.texts(product, "name")
        stated.brand += data.texts(product, "brand", "manufacturer")
        stated.product_id += data.texts(product, "productID", "mpn", "productGroupID")
        if not is_variant:
            stated.sku += data.texts(product, "sku")
            stated.gtin += data.texts(product, *_GTINS)
        for each in (product, *variants[:1]):
            stated.images += data.texts(each, "image", inner=("contentUrl", "url"))
        for each in data.objects(product, "additionalProperty"):
            if (name := data.text(each, "name")) and (value := ", ".join(data.texts(each, "value"))):
                stated.specifications.setdefault(name, " ".join([value, *data.texts(each, "unitText")]))
        for rating in data.objects(product, "aggregateRating"):
            self._add_rating(rating)
        offers = [offer for variant in variants for offer in self._offers(variant, variant, group)]
        if not any(offer.price.possible for offer in offers):
            offers += self._offers(product, product if is_variant else {}, -1 if is_variant else group)
        # An address that every variant has chooses none of them.
        if len(offers) > 1 and all(offer.is_addressed for offer in offers):
            offers = [offer._replace(is_addressed=False) for offer in offers]
        stated.offers = [*stated.offers, *offers][:_MOST_OFFERS]

    def add_open_graph(self, head: Head, group: int) -> None:
        def values(*names: str) -> list[str]:
            found = (head.meta.get(f"{prefix}:{name}") for name in names for prefix in ("product", "og"))
            return [one_line(value) for value in found if value]

        def first(*names: str) -> str | None:
            return next(iter(values(*names)), None)

        stated, currency = self.stated, currency_of(first("price:currency"))
        notation = self._notation._replace(currency=currency)
        prices = (stated_amount(each, notation) for each in values("sale_price:amount", "price:amount"))
        price = next((each for each in prices if each.possible), Reading())
        former = stated_amount(first("original_price:amount", "price:standard_amount"), notation).value
        stated.offers.append(Offer(group, price, former, currency, first("availability")))
        stated.brand += values("brand")
        stated.product_id += values("retailer_item_id")
        stated.gtin += values("ean", "upc", "gtin")

    def _offers(self, product: Item, variant: Item, group: int) -> Iterator[Offer]:
        data = self._data
        for outer in data.objects(product, "offers") or [product]:
            inner = data.objects(outer, "offers") if outer is not product else []
            for offer in inner if any(data.values(each, "price") for each in inner) else [outer]:
                sold = next(iter(data.objects(offer, "itemOffered")), variant)
                url = data.text(offer, "url") or data.text(sold, "url")
                common = Offer(
                    group,
                    currency=currency_of(
                        data.text(offer, "priceCurrency") or data.text(outer, "priceCurrency")
                    ),
                    availability=self._availability(offer) or self._availability(outer),
                    sku=data.text(sold, "sku") or data.text(offer, "sku") or None,
                    gtin=data.text(sold, *_GTINS) or data.text(offer, *_GTINS) or None,
                    url=url,
                    label=" ".join([*data.texts(sold, "name", "size", "color"), data.text(offer, "name")]),
                    is_addressed=self._is_addressed(url),
                )
                yield from self._priced(offer, common)

    def _priced(self, offer: Item, common: Offer) -> list[Offer]:
        """The offer at each of its prices. One with no price still tells the stock and the codes."""
        data, current, former = self._data, [], {}
        for priced in (offer, *data.objects(offer, "priceSpecification")):
            currency = currency_of(data.text(priced, "priceCurrency")) or common.currency
            notation = self._notation._replace(currency=currency)
            is_former = _FORMER_PRICE.search(data.text(priced, "priceType", inner=("@id",)))
            for value in data.scalars(priced, "price", "lowPrice"):
                if is_former:
                    former[currency] = stated_amount(value, notation).value
                elif (price := stated_amount(value, notation)).possible:
                    current.append(common._replace(price=price, currency=currency))
        return [each._replace(regular_price=former.get(each.currency)) for each in current or [common]]

    def _availability(self, offer: Item) -> str | None:
        return self._data.text(offer, "availability", inner=("@id", "name")) or None

    def _is_addressed(self, url: str) -> bool:
        if not url:
            return False
        (name, parameters), (own_name, own_parameters) = _address_parts(url), self._address
        return parameters <= own_parameters and (bool(parameters) or name == own_name)

    def _add_rating(self, rating: Item) -> None:
        data, stated = self._data, self.stated
        value, best = (
            stated_number(data.text(rating, key).replace(",", "."), Notation(), Currency(3)).value
            for key in ("ratingValue", "bestRating")
        )
        if stated.rating is None and value and value <= (best or 5):
            stated.rating = round(float(5 * value / (best or 5)), 3)
        if stated.review_count is None:
            count = next(data.scalars(rating, "reviewCount", "ratingCount"), None)
            stated.review_count = stated_count(count, self._notation)
