"""Which of the prices on a page is its product's."""

import re
from collections import defaultdict
from decimal import Decimal
from math import log1p
from typing import NamedTuple

from pagepith.fields._core import names_of
from pagepith.fields.notation import Notation, may_stand_for
from pagepith.fields.page_view import PageView
from pagepith.fields.prices import Shown, is_price_name, read_prices
from pagepith.fields.stated_product import Offer
from pagepith.lazy import regex

_CURRENT_NAME = regex(r"sale|special|current|final|now|our|new|actual|main|offer")
_ANOTHER_NAME = regex(
    r"sav(?:e|ing)|ship|deliver|unit|month|instal|financ|mini-?cart|basket|option|excl|eco|related|recommend"
    r"|similar|upsell|cross|carousel|slide|accessor|teaser|card|tile"
)
_ANOTHER_AMOUNT = regex(
    r"sav(?:e|ing)|\boff\b|ship|deliver|\bover\b|\bunder\b|spend|/ ?mo|month|payments?\b|instal|coupon"
    r"|\bfree\b|total|\bper (?:kg|l|100|oz|lb)|/ ?(?:1 ?)?(?:kg|l|100|oz|lb)|versand|spar|livraison"
    r"|[eé]conomi|env[ií]o|ahorr|spedizione|verzend|gratis|достав|^\s*[-+−]\s*$",
    re.IGNORECASE,
)
# What follows these words is about the next amount: `$195 or 4 payments of $48.75`.
_ALTERNATIVE = regex(r" ?(?:or|oder|ou|o|\+) ")
_BLOCKS_BEFORE, _BLOCKS_AFTER, _NEAR = 30, 250, 4
_LEAST_SCORE, _SURE_SCORE = 0.0, 2.0


class Asked(NamedTuple):
    price: Decimal | None = None
    sign: str | None = None
    regular_price: Decimal | None = None
    block: int | None = None


def find_price(view: PageView, headline: int, offers: list[Offer], notation: Notation) -> Asked:
    """The shown price that an offer confirms, or one that is plainly shown in its place, or else none."""
    blocks = range(max(headline - _BLOCKS_BEFORE, 0), min(headline + _BLOCKS_AFTER, len(view.texts)))
    likeliest = frozenset(amount for offer in offers for amount in offer.price.possible[:1])
    stated: dict[Decimal, set[str | None]] = defaultdict(set)
    for offer in offers:
        for amount in offer.price.possible:
            stated[amount].add(offer.currency)
    addressed = {offer.price.value for offer in offers if offer.is_addressed}
    shown = [price for block in blocks for price in read_prices(view, block, notation, likeliest)]
    elsewhere = view.layout.lies_in("navigation", "footer", "related", "review", "dialog", after=headline)
    scores = [
        _score(view, price, headline)
        + 2.5 * any(may_stand_for(price.sign, code) for code in stated.get(price.amount, ()))
        + 1.0 * (price.amount in addressed)
        - 2 * elsewhere[price.block]
        for price in shown
    ]
    if not shown or max(scores) < (_SURE_SCORE if stated else _LEAST_SCORE):
        first = next((offer.price.possible for offer in offers if offer.price.possible), ())
        agreeing = next((price for price in shown if price.amount in (addressed or first)), None)
        return _with_former(agreeing, shown) if agreeing else Asked()
    best = shown[scores.index(max(scores))]
    # An old price may be struck out only by a stylesheet. The reduced one then follows it.
    lower = [
        price
        for price, score in zip(shown, scores, strict=True)
        if 0 <= price.block - best.block <= 1 and price.amount < best.amount and score > max(scores) - 1
        if _CURRENT_NAME.search(price.names)
    ]
    return _with_former(lower[0] if lower else best, shown)


def _with_former(price: Shown, shown: list[Shown]) -> Asked:
    if not price.is_sure:
        return Asked(block=price.block)
    near = (each for each in shown if each.is_sure and abs(each.block - price.block) <= _NEAR)
    former = (each.amount for each in near if each.is_former and each.amount > price.amount)
    return Asked(price.amount, price.sign, next(former, None), price.block)


def _score(view: PageView, price: Shown, headline: int) -> float:
    around = view.around(view.container_of(price.block), 12)
    apart = [each for each in around if not each.lo <= headline < each.hi]
    own = f"{price.names} {names_of(*apart[:2])}"
    score = 1.5 + 1.5 * is_price_name(own) + 0.5 * bool(_CURRENT_NAME.search(own))
    score -= 4 * price.is_former + 1.5 * bool(_ANOTHER_NAME.search(f"{price.names} {names_of(*apart)}"))
    after = "" if _ALTERNATIVE.match(price.after) else price.after[:30]
    score -= 2.5 * bool(_ANOTHER_AMOUNT.search(price.before) or _ANOTHER_AMOUNT.search(after))
    score -= 0.3 * log1p(len(price.before) + len(price.after)) + 0.5 * (price.sign is None)
    score -= 1.5 * (view.layout.share_in("link")[price.block] > 0.5)
    distance = price.block - headline
    return score - 0.45 * log1p(distance if distance >= 0 else -4 * distance)
