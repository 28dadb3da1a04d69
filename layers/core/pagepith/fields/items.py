"""The cards or rows of a collection or a listing."""

import re
from collections import Counter
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pagepith.fields.model import Item
from pagepith.fields.prices import Shown, prices_in
from pagepith.fields.repeats import frames_of, repeats, running_sums
from pagepith.fields.survey import Survey, names_of
from pagepith.page.model import Container
from pagepith.render._core import image_source

_TITLE_NAME = re.compile(r"title|name|headline|heading")
_LEAST_ITEMS, _MOST_CANDIDATES, _MOST_ASKED = 3, 12, 12
_MOST_BLOCKS, _MOST_LINKS, _LONGEST_TITLE = 60, 3, 300
_LONGEST_PRICE_LABEL = 30
_LEAST_SCORE = 4.0


class _Title(NamedTuple):
    text: str
    href: str | None
    is_marked: bool


def find_items(survey: Survey) -> list[Item]:
    layout = survey.layout
    aside = layout.lies_in("navigation", "footer", "filter", "consent", "sidebar", after=layout.headline)
    aside[: layout.headline] = True
    gains = np.sqrt(layout.words) * (survey.scores + np.where(aside, -0.1, 0.15))
    sums = running_sums(gains)

    def worth(group: list[Container]) -> float:
        """Many small members are worth more than a few rows of them, but not than whole cards."""
        return sum(max(sums[each.hi] - sums[each.lo], 0) ** 0.7 for each in group) * _evenness(group) ** 2

    groups = (_cards(survey, group) for group in repeats(survey, _LEAST_ITEMS) if not _is_menu(survey, group))
    distinct = {tuple(card.index for card in cards): cards for cards in groups if len(cards) >= _LEAST_ITEMS}
    likeliest = sorted(distinct.values(), key=worth, reverse=True)[:_MOST_CANDIDATES]
    scores = [worth(cards) * _likeness_to_items(survey, cards[:_MOST_ASKED]) for cards in likeliest]
    if max(scores, default=0) < _LEAST_SCORE:
        return []
    items = (_item(survey, card) for card in likeliest[scores.index(max(scores))])
    # A carousel repeats its cards, and a page may have them once for each width of screen.
    return list({(item.title, item.url): item for item in items if item}.values())


def _is_menu(survey: Survey, group: list[Container]) -> bool:
    return any(each.tag in ("nav", "footer") for each in survey.around(group[len(group) // 2], 8))


def _cards(survey: Survey, group: list[Container]) -> list[Container]:
    """Each with its picture and its link, which may lie beside the text."""
    pairs = zip(group, frames_of(survey, group), strict=True)
    cards = (frame if frame.hi - frame.lo <= each.hi - each.lo + 8 else each for each, frame in pairs)
    return [card for card in cards if card.hi - card.lo <= _MOST_BLOCKS]


def _evenness(cards: list[Container]) -> float:
    """From 0 to 1. Cards are of one size and kind, as the sections of a page are not."""
    sizes = sorted(card.hi - card.lo for card in cards)
    usual = sizes[len(sizes) // 2]
    kinds = Counter((card.tag, *card.attrs.get("class", "").split(None, 1)[:1]) for card in cards)
    alike = (1 + max(kinds.values()) / len(cards)) / 2
    return alike * fmean(min(size, usual) / max(size, usual) for size in sizes)


def _likeness_to_items(survey: Survey, cards: list[Container]) -> float:
    titles = [title for card in cards if (title := _title(survey, card))]
    if not titles:
        return 0.0
    distinct = len({title.text for title in titles}) / len(cards)
    linked = len({title.href for title in titles if title.href}) / len(cards)
    marked = fmean(title.is_marked for title in titles)
    has_more = fmean(card.hi - card.lo > 1 for card in cards)
    # A row of cards, or a menu, has links to many pages.
    links = fmean(len({link.attributes["href"] for link in card.node.css("a[href]")}) for card in cards)
    distinct *= min(_MOST_LINKS / max(links, 1), 1) ** 0.5
    return distinct * (0.3 + linked) * (1 + 0.5 * marked) * (0.5 + has_more) if linked or marked else 0.0


def _title(survey: Survey, card: Container) -> _Title | None:
    best, most = None, 0.0
    for block in range(card.lo, card.hi):
        text, phrases = survey.texts[block], survey.phrases(block)
        inner = [each for each in survey.around(survey.container_of(block), 2) if each.hi - each.lo <= 2]
        links = [phrase for phrase in phrases if phrase.href[:1] not in ("", "#")]
        is_heading = any(each.tag in ("h1", "h2", "h3", "h4", "h5", "h6") for each in inner)
        href = max(links, key=lambda phrase: len(phrase.text)).href if links else None
        if href and not is_heading:
            text = " ".join(phrase.text for phrase in links if phrase.href == href)
        named = [phrase.text for phrase in phrases if _TITLE_NAME.search(names_of(*phrase.marks[:1]))]
        if named and not is_heading:
            text = max(named, key=len)
        is_marked = is_heading or bool(named or _TITLE_NAME.search(names_of(*inner)))
        if (is_marked or href) and len(text) <= _LONGEST_TITLE and any(map(str.isalpha, text)):
            score = 2 * is_heading + 2 * is_marked + bool(href) + min(len(text), 40) / 30
            score -= 0.05 * (block - card.lo) + 2 * bool(survey.layout.blocks["copies"][block] > 2)
            if score > most:
                best, most = _Title(" ".join(text.split()), href, is_marked), score
    if best and not best.href and (link := card.node.css_first("a[href]:not([href^='#'])")):
        return best._replace(href=link.attributes["href"])
    return best


def _is_asked(price: Shown) -> bool:
    """An amount in a sentence is no price."""
    return not price.is_former and len(price.before) + len(price.after) <= _LONGEST_PRICE_LABEL


def _item(survey: Survey, card: Container) -> Item | None:
    if (title := _title(survey, card)) is None:
        return None
    blocks, is_control = range(card.lo, card.hi), survey.layout.share_in("control") > 0.5
    prices = (price.amount for block in blocks for price in prices_in(survey, block) if _is_asked(price))
    images = (image_source(image, survey.addresses) for image in card.node.css("img")[:3])
    return Item(
        title=title.text,
        url=survey.addresses.resource(title.href),
        image=next(filter(None, images), None),
        price=next(prices, None),
        text="\n".join(survey.texts[block] for block in blocks if not is_control[block]),
    )
