"""The cards or rows of a collection or a listing."""

from collections import Counter
from heapq import nlargest
from itertools import compress
from operator import itemgetter
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from pagepith.arrays import Mask, covered
from pagepith.fields._core import addresses_in, elements_in, frames_of, gain_of, names_of, repeats
from pagepith.fields.model import Item
from pagepith.fields.page_view import PageView, running_sums
from pagepith.fields.prices import Shown, prices_in
from pagepith.lazy import regex
from pagepith.page.model import Container
from pagepith.render._core import image_source
from pagepith.source.tags import HEADING_TAGS

_TITLE_NAME = regex(r"title|name|headline|heading")
_LEAST_ITEMS, _MOST_CANDIDATES, _MOST_ASKED = 3, 8, 6
_MOST_BLOCKS, _MOST_LINKS, _LONGEST_TITLE = 60, 3, 300
_LONGEST_PRICE_LABEL, _MOST_FURNITURE = 30, 0.15
_MOST_BLOCKS_ASKED, _SURE_TITLE = 10, 4.5
_LEAST_SCORE, _GAIN_OF_PRICE, _USUAL_SHARE = 1.5, 1.5, 0.75


class _Title(NamedTuple):
    text: str
    href: str | None
    is_marked: bool
    score: float


def find_items(view: PageView) -> list[Item]:
    titles = _Titles(view)
    cards = _likeliest_cards(view, titles)
    items = (each for card in cards if (title := titles.of(card)) for each in _items(view, card, title))
    # A carousel repeats its cards, and a page may have them once for each width of screen.
    found = list({(item.title, item.url): item for item in items}.values())
    return found if len(found) >= _LEAST_ITEMS else []


def blocks_of_items(view: PageView) -> Mask:
    """The text of the cards, less their buttons."""
    ranges = [(card.lo, card.hi) for card in _likeliest_cards(view, _Titles(view))]
    lo, hi = np.array(ranges, int).reshape(-1, 2).T
    return covered(lo, hi, len(view.scores)) & (view.layout.share_in("control") <= 0.5)


def _likeliest_cards(view: PageView, titles: "_Titles") -> list[Container]:
    layout = view.layout
    aside = layout.lies_in("navigation", "footer", "consent", "sidebar", after=layout.headline)
    filters = layout.lies_in("filter", after=layout.headline)
    aside[: layout.headline] = True
    # A wrapper that is named after its filters may hold the results too. Their prices then count.
    is_price = layout.has_character("currency") & layout.has_character("digit") & (layout.words < 8)
    is_price &= ~aside & (layout.share_in("control") < 0.5)
    gains = np.sqrt(layout.words) * (view.scores + np.where(aside | filters, -0.1, 0.15))
    sums = running_sums(gains + _GAIN_OF_PRICE * is_price)

    def gain(cards: list[Container]) -> float:
        """The power prefers many cards to a few rows of cards, and whole cards to their parts."""
        return gain_of(cards, sums, 0.7)

    is_furniture = (layout.has_phrase("account") | layout.has_phrase("legal")) & (layout.words < 4)

    def is_menu(group: list[Container]) -> bool:
        return _lies_in_menu(view, group) or fmean(is_furniture[each.lo] for each in group) > _MOST_FURNITURE

    groups = nlargest(3 * _MOST_CANDIDATES, repeats(view.containers, _LEAST_ITEMS), key=gain)
    listed = (_cards(view, group) for group in groups if not is_menu(group))
    distinct = {tuple(card.index for card in cards): cards for cards in listed if len(cards) >= _LEAST_ITEMS}
    worths = ((gain(cards) * _evenness(cards) ** 2, cards) for cards in distinct.values())
    best, most = list[Container](), _LEAST_SCORE
    for worth, cards in nlargest(_MOST_CANDIDATES, worths, key=itemgetter(0)):
        if worth > most and (score := worth * _likeness_to_items(titles, cards)) > most:
            best, most = cards, score
    return _without_odd(best)


def _lies_in_menu(view: PageView, group: list[Container]) -> bool:
    return any(each.tag in ("nav", "footer") for each in view.around(group[len(group) // 2], 8))


def _cards(view: PageView, group: list[Container]) -> list[Container]:
    """Each with its picture and its link, which may lie beside the text."""
    pairs = zip(group, frames_of(view.containers, group), strict=True)
    cards = (frame if frame.hi - frame.lo <= each.hi - each.lo + 8 else each for each, frame in pairs)
    return [card for card in cards if card.hi - card.lo <= _MOST_BLOCKS]


def _kind(card: Container) -> tuple[str, ...]:
    return card.tag, *card.attrs.get("class", "").split(None, 1)[:1]


def _without_odd(cards: list[Container]) -> list[Container]:
    """Drops the small members of another kind, such as a bar of page numbers."""
    if not cards:
        return cards
    ((kind, count),) = Counter(map(_kind, cards)).most_common(1)
    usual = median(card.hi - card.lo for card in cards)
    if count < _USUAL_SHARE * len(cards):
        return cards
    return [card for card in cards if _kind(card) == kind or 2 * (card.hi - card.lo) > usual]


def _evenness(cards: list[Container]) -> float:
    """From 0 to 1. Cards are of one size and kind, unlike the sections of a page."""
    sizes = sorted(card.hi - card.lo for card in cards)
    usual = sizes[len(sizes) // 2]
    kinds = Counter(map(_kind, cards))
    alike = (1 + max(kinds.values()) / len(cards)) / 2
    return alike * fmean(min(size, usual) / max(size, usual) for size in sizes)


class _Titles:
    def __init__(self, view: PageView) -> None:
        self._view = view
        self._is_common = (view.layout.blocks["copies"] > 2).tolist()
        self._known: dict[int, _Title | None] = {}

    def of(self, card: Container) -> _Title | None:
        best, most = None, 0.0
        for block in range(card.lo, min(card.hi, card.lo + _MOST_BLOCKS_ASKED)):
            if block not in self._known:
                self._known[block] = self._read(block)
            if (title := self._known[block]) and (score := title.score - 0.05 * (block - card.lo)) > most:
                best, most = title, score
                if score > _SURE_TITLE:
                    break
        if best and not best.href:
            return best._replace(href=next((href for href in addresses_in(card) if href[:1] != "#"), None))
        return best

    def is_list(self, card: Container) -> bool:
        """Whether it is several entries, each a line that links to its own page."""
        if card.tag not in ("ul", "ol") or card.hi - card.lo < 2:
            return False
        titles = [self._read(block) for block in range(card.lo, min(card.hi, card.lo + _MOST_LINKS))]
        return len({title.href for title in titles if title and title.href}) == len(titles)

    def _read(self, block: int) -> _Title | None:
        view, text = self._view, self._view.texts[block]
        if not any(map(str.isalpha, text)):
            return None
        phrases = view.phrases(block)
        inner = [each for each in view.around(view.container_of(block), 2) if each.hi - each.lo <= 2]
        links = [phrase for phrase in phrases if phrase.href[:1] not in ("", "#")]
        href = max(links, key=lambda phrase: len(phrase.text)).href if links else None
        is_marked = is_heading = any(each.tag in HEADING_TAGS for each in inner)
        if not is_heading:
            named = [
                each.text for each in phrases if each.marks and _TITLE_NAME.search(names_of(each.marks[0]))
            ]
            is_marked = bool(named or _TITLE_NAME.search(names_of(*inner)))
            text = (
                max(named, key=len, default="") or " ".join(p.text for p in links if p.href == href) or text
            )
        if not (is_marked or href) or len(text) > _LONGEST_TITLE:
            return None
        score = 2 * (is_heading + is_marked - self._is_common[block]) + bool(href) + min(len(text), 40) / 30
        return _Title(" ".join(text.split()), href, is_marked, score)


def _likeness_to_items(known: _Titles, group: list[Container]) -> float:
    """From 0 to 1, by a few cards from all through the group."""
    cards = group[:: -(-len(group) // _MOST_ASKED)]
    titles = [title for card in cards if (title := known.of(card))]
    linked = len({title.href for title in titles if title.href}) / len(cards)
    marked = sum(title.is_marked for title in titles) / len(cards)
    if not (linked or marked):
        return 0.0
    distinct = len({title.text for title in titles}) / len(cards)
    distinct *= 1 - 0.9 * fmean(map(known.is_list, cards))
    has_more = fmean(card.hi - card.lo > 1 for card in cards)
    # A row of cards, or a menu, has links to many pages.
    links = fmean(len(set(addresses_in(card))) for card in cards[:3])
    distinct *= min(_MOST_LINKS / max(links, 1), 1) ** 0.5
    return distinct * (0.3 + linked) / 1.3 * (2 + marked) / 3 * (0.5 + has_more) / 1.5


def _is_asked(price: Shown) -> bool:
    """An amount in a sentence is no price."""
    return not price.is_former and len(price.before) + len(price.after) <= _LONGEST_PRICE_LABEL


def _items(view: PageView, card: Container, title: _Title) -> list[Item]:
    """One, unless the card is a section of an index: a label, and then a line of nothing but links."""
    last = card.hi - 1
    if card.hi - card.lo == 2 and not title.is_marked and view.layout.share_in("link")[last] > 0.9:
        links = {each.href: each.text for each in view.phrases(last) if each.href[:1] not in ("", "#")}
        if len(links) > 1 and title.href in links:
            return [
                Item(text, view.addresses.resource(href), None, None, text) for href, text in links.items()
            ]
    return [_item(view, card, title)]


def _item(view: PageView, card: Container, title: _Title) -> Item:
    blocks, is_control = range(card.lo, card.hi), view.layout.share_in("control")[card.lo : card.hi] > 0.5
    prices = (price.amount for block in blocks for price in prices_in(view, block) if _is_asked(price))
    images = (image_source(image, view.addresses) for image in elements_in(card, b"img", 3))
    return Item(
        title=title.text,
        url=view.addresses.resource(title.href),
        image=next(filter(None, images), None),
        price=next(prices, None),
        text="\n".join(compress(view.texts[card.lo : card.hi], ~is_control)),
    )
