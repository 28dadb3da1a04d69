"""Which fields a page has. Each is sought when it is first asked for."""

import numpy as np

from pagepith.fields.items import find_items
from pagepith.fields.model import Item, Product
from pagepith.fields.page_view import PageView
from pagepith.fields.prices import prices_in
from pagepith.fields.product import Sale, read_product, read_sale
from pagepith.fields.stated_product import states_one_product
from pagepith.lazy import cached_property
from pagepith.metadata.read import Metadata
from pagepith.options import Options
from pagepith.page.model import Page
from pagepith.render._core import Node, price_line
from pagepith.select.selection import Selection

# A page's type is sometimes missed, so a field is also sought where its type is only this likely.
_CONCEIVABLE, _POSSIBLE, _LIKELY = 0.01, 0.05, 0.3
# The baseline's rules give every type a little under this.
_WORTH_A_PRICE = 0.15


class Fields:
    def __init__(self, page: Page, selection: Selection, options: Options, metadata: Metadata) -> None:
        self._selection, self._options, self._metadata = selection, options, metadata
        self._view = PageView(page, selection.scores, selection.layout)

    @cached_property
    def product(self) -> Product | None:
        selection, view = self._selection, self._view
        if selection.page_type == "product":
            return read_product(view, self._metadata, self._sale)
        chance, is_stated = selection.chance_of("product"), states_one_product(view.page)
        if self._is_list() or chance <= (0 if is_stated else _CONCEIVABLE):
            return None
        if not is_stated and selection.page_type in ("collection", "listing") and self._has_priced_items():
            return None
        # An article may name a price, but does not offer to sell.
        product = read_product(view, self._metadata, self._sale)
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
        if selection.chance_of("product") <= _WORTH_A_PRICE:
            return None
        if not (selection.page_type == "product" or self.product) or not (sale := self._sale).price:
            return None
        decided = selection.keep if selection.rejected is None else selection.keep | selection.rejected
        shown = (
            price for block in np.flatnonzero(decided).tolist() for price in prices_in(self._view, block)
        )
        if any(price.amount == sale.price for price in shown):
            return None
        now, before = (_printed(amount, sale.currency) for amount in (sale.price, sale.regular_price))
        return price_line(now, before)

    @cached_property
    def _sale(self) -> Sale:
        return read_sale(self._view, self._metadata)

    def _has_priced_items(self) -> bool:
        return 2 * sum(item.price is not None for item in self.items) > len(self.items)

    def _is_list(self) -> bool:
        return self._selection.chance_of("collection", "listing") > 1 - _POSSIBLE


def _printed(amount: object, currency: str | None) -> str:
    if amount is None:
        return ""
    return (
        f"{currency}{amount}" if currency and currency.endswith("$") else f"{amount} {currency or ''}".strip()
    )
