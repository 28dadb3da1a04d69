"""The fields. Whatever the page does not state is None."""

from dataclasses import dataclass, field
from decimal import Decimal


@dataclass(frozen=True)
class Product:
    name: str | None = None
    price: Decimal | None = None
    """What it costs now. Of several variants, the one that is shown."""
    currency: str | None = None
    """An ISO 4217 code, or the sign as printed where that could mean several, as `$` does."""
    regular_price: Decimal | None = None
    """What it cost before a reduction."""
    sku: str | None = None
    gtin: str | None = None
    brand: str | None = None
    availability: str | None = None
    """A name from schema.org, such as `InStock`, `OutOfStock` or `PreOrder`."""
    rating: float | None = None
    """Out of five."""
    review_count: int | None = None
    images: list[str] = field(default_factory=list)
    specifications: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Post:
    author: str | None
    author_url: str | None
    date: str | None
    """YYYY-MM-DD."""
    text: str
    markdown: str
    url: str | None


@dataclass(frozen=True)
class Item:
    title: str
    url: str | None
    image: str | None
    price: Decimal | None
    text: str
