"""Which fields a page has. Each is sought when it is first asked for."""

import numpy as np

from pagepith.fields.items import find_items
from pagepith.fields.model import Item, Product
from pagepith.fields.page_view import PageView
from pagepith.fields.prices import prices_in
from pagepith.fields.product import read_product
from pagepith.fields.stated_product import states_one_product
from pagepith.lazy import cached_property
from pagepith.metadata.read import Metadata
from pagepith.options import Options
from pagepith.page.model import Page
from pagepith.render._core import Node, price_line
from pagepith.select.selection import Selection

# A page's type is sometimes missed, so a field is also sought where its type is only this likely.
_CONCEIVABLE, _POSSIBLE, _LIKELY = 0.01, 0.05, 0.3


class Fields:
    def __init__(self, page: Page, selection: Selection, options: Options, metadata: Metadata) -> None:
        self._selection, self._options, self._metadata = selection, options, metadata
        self._view = PageView(page, selection.scores, selection.layout)

    @cached_property
    def product(self) -> Product | None:
        selection, view = self._selection, self._view
        if selection.page_type == "product":
            return read_product(view, self._metadata)
        chance, is_stated = selection.chance_of("product"), states_one_product(view.page)
        if self._is_list() or chance <= (0 if is_stated else _CONCEIVABLE):
            return None
        # An article may name a price, but does not offer to sell.
        product = read_product(view, self._metadata)
        is_sold = product.availability or product.sku or chance > (_POSSIBLE if is_stated else _LIKELY)
        return product if product.price and is_sold else None

    @cached_property
    def items(self) -> list[Item]:
        return find_items(self._view) if self._selection.chance_of("collection", "listing") > _LIKELY else []

    def missing_price(self) -> Node | None:
        """A line for the product's price, unless the content has it, or a person took it out."""
        selection, options = self._selection, self._options
        if options.only or options.exclude:
            return None
        if (
            not selection.chance_of("product") > _POSSIBLE
            or not (product := self.product)
            or not product.price
        ):
            return None
        decided = selection.keep if selection.rejected is None else selection.keep | selection.rejected
        shown = (
            price for block in np.flatnonzero(decided).tolist() for price in prices_in(self._view, block)
        )
        if any(price.amount == product.price for price in shown):
            return None
        now, before = (
            _printed(amount, product.currency) for amount in (product.price, product.regular_price)
        )
        return price_line(now, before)

    def _is_list(self) -> bool:
        return self._selection.chance_of("collection", "listing") > 1 - _POSSIBLE


def _printed(amount: object, currency: str | None) -> str:
    if amount is None:
        return ""
    return (
        f"{currency}{amount}" if currency and currency.endswith("$") else f"{amount} {currency or ''}".strip()
    )
