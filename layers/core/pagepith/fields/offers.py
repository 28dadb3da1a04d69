"""Which of the offers in a page's markup is the one that it shows."""

from typing import Any

from pagepith.fields.notation import currency_of, may_stand_for
from pagepith.fields.page_view import PageView, opening_text
from pagepith.fields.shown_price import Asked
from pagepith.fields.stated_product import Offer, Stated
from pagepith.lazy import regex
from pagepith.words import tokens

_CHOSEN = (
    "input[type=radio][checked], option[selected], input[name=id], input[name*=variant], [aria-checked=true],"
    " [aria-pressed=true], [aria-selected=true]"
)
_CODE = regex(r"\w(?:[\w./-]*\w)?")
_MOST_CONTROLS, _LONGEST_VALUE = 40, 100
_OF_VARIANT = ("regular_price", "currency", "availability", "sku", "gtin")


def shown_offer(view: PageView, stated: Stated, asked: Asked, lines: list[str]) -> Offer:
    """The best match for the page. Where variants match equally well, only what they share is given."""
    offers = stated.offers
    has_variants = len({offer.group for offer in offers}) < len(offers)
    printed = set(_CODE.findall(" ".join(lines))) if has_variants else set()
    chosen = _chosen_values(view) if has_variants else []

    def match(offer: Offer) -> tuple[int, ...]:
        words = (
            set(tokens(f"{offer.label} {offer.url.partition('?')[2]} {offer.sku or ''}")) if chosen else ()
        )
        return (
            asked.price in offer.price.possible,
            may_stand_for(asked.sign, offer.currency),
            bool(offer.price.possible),
            offer.sku in printed,
            offer.is_addressed,
            sum(value.issubset(words) for value in chosen),
            offer.sku in stated.sku[:1],
        )

    ranked = sorted(((match(offer), offer) for offer in offers), key=lambda pair: pair[0], reverse=True)
    best = ranked[0][1]
    values: dict[str, Any] = {}
    for group in dict.fromkeys(offer.group for _, offer in ranked):
        own = [(rank, offer) for rank, offer in ranked if offer.group == group]
        tied = [offer for rank, offer in own if rank == own[0][0]]
        if asked.price is None:
            tied = [each for each in tied if (each.price, each.currency) == (tied[0].price, tied[0].currency)]
        if group != best.group and _contradict(tied[0], best):
            continue
        for name in _OF_VARIANT:
            given = {value for offer in tied if (value := getattr(offer, name))}
            if given and name not in values:
                values[name] = given.pop() if len(given) == 1 else None
    return best._replace(**values)


def asked_currency(asked: Asked, offer: Offer) -> str | None:
    """The offer's, unless the printed sign rules it out, as when a price is converted for the visitor."""
    return (
        offer.currency
        if offer.currency and may_stand_for(asked.sign, offer.currency)
        else currency_of(asked.sign)
    )


def _contradict(offer: Offer, other: Offer) -> bool:
    prices, others = set(offer.price.possible), set(other.price.possible)
    if prices and others and prices.isdisjoint(others):
        return True
    pairs = ((offer.sku, other.sku), (offer.currency, other.currency))
    return any(own and theirs and own != theirs for own, theirs in pairs)


def _chosen_values(view: PageView) -> list[frozenset[str]]:
    """The words of each size, colour or variant's id that the page's controls have selected."""
    nodes = [node for node in view.page.tree.css(_CHOSEN) if node.attrs.get("name") != "quantity"]
    values = (
        text[:_LONGEST_VALUE]
        for node in nodes[:_MOST_CONTROLS]
        if node.attrs.get("type") != "radio" or "checked" in node.attrs
        for text in (node.attrs.get("value") or "", opening_text(node))
    )
    return list({frozenset(words) for value in values if (words := tokens(value))})
