"""Whether a product can be had, in the names of schema.org."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from pagepith.arrays import Mask
from pagepith.fields._core import names_of
from pagepith.fields.page_view import PageView, folded, opening_text
from pagepith.lazy import regex
from pagepith.page.head import local_name
from pagepith.page.model import Container

_IN, _OUT = "InStock", "OutOfStock"
_ON_SALE = (_IN, "LimitedAvailability", "OnlineOnly")
_NAMES = (
    *(*_ON_SALE, _OUT, "SoldOut", "PreOrder", "PreSale", "BackOrder", "Discontinued"),
    *("InStoreOnly", "MadeToOrder", "Reserved"),
)
_BY_KEY = {name.lower(): name for name in _NAMES} | {"oos": _OUT, "available": _IN, "unavailable": _OUT}
# These are for `folded` text.
_UNAVAILABLE = regex(
    r"out[ -]of[ -]stock|sold[ -]out|(?:currently|temporarily|product(?: is)?|item(?: is)?) "
    r"(?:unavailable|not available)|^(?:unavailable|not available)\W*$"
    r"|no longer available|\b(?:no|0) (?:stock|items left)|ausverkauft"
    r"|vergriffen|rupture de stock|en rupture|épuisé|indisponib|plus disponible|agotad[oa]|sin existencias"
    r"|esaurit[oa]|esgotad[oa]|fora de estoque|fuera de stock|hors stock|uitverkocht|niedostępn|wyprzedan"
    r"|stoc epuizat|vyprodáno|vypredané|nedostupn|slut i lager|slutsåld|tillfälligt slut|udsolgt|utsolgt"
    r"|loppuunmyyty|tilapäisesti loppu|elfogyott|rasprodano|распродан|закончился|изчерпан|εξαντλ|tükendi"
    r"|stok habis|hết hàng|สินค้าหมด|אזל|نفد|نفذ|ناموجود|売り切れ|在庫切れ|品切れ|完売|在庫なし|[缺无無][货貨]"
    r"|售[罄完]|품절|재고 ?없"
)
_AVAILABLE = regex(
    r"\bin[ -]stock|auf lager|\blieferbar|\bverfügbar\b|vorrätig|\b(?:en|con|sin|em|sem) (?:stock|estoque)"
    r"|\bdisponib(?:les?|il[ei]?)\b|\bdisponível|op voorraad|\bleverbaar|\b[iî]n stoc\b|dostępn[yae]\b"
    r"|w magazynie|na stanie|skladem|na sklade|\bi lager|på lager|varastossa|raktáron|készleten|в наличии"
    r"|в наявності|διαθέσιμο|stokta|còn hàng|متوفر|במלאי|在庫(?:あり|が?ありません)|有[货貨]|재고 ?있"
)
_NEGATED_BEFORE = regex(
    r"(?:\b(?:not|no|none|nicht|kein\w*|pas|non|não|nao|niet|nie|brak|ikke|inte|ej|ei|nincs|nem|není"
    r"|нет|не|немає|μη|δεν|غير|לא|אין|nu este|nu mai)|n['’]t)(?: [^\s\d.,:;|–-]+){0,2} ?$"
    r"|(?:[没沒]|(?<![\d.,])0 |(?<!\d )\bplus )$"
)
_NEGATED_WITHIN = regex(r"s[ie][nm] |.*ません|.*(?: yok|: ?(?:no|nein|non|nee|nej|нет|0))(?![\w.,])")
_NOT_YET = regex(r"\b(?:never|not|almost|nearly|fast|bald|presque|bientôt|casi|quasi|bijna) $")
# These promise stock for later, so there is none now.
_AWAITED = regex(
    r"\b(?:(?:notify|e-?mail|alert|tell|text) me|(?:get|be) notified|let me know).{0,30}(?:stock|available)"
    r"|\bwhen .{0,20}(?:in stock|available)|(?:in stock|available) (?:again )?soon"
    r"|in stock (?:again )?(?:on \w+ \d|in \d[\d -]*(?:days|weeks))"
    r"|(?:expected|due|will be) (?:back )?in stock|(?:bald|demnächst|sobald|wenn) .{0,25}"
    r"(?:verfügbar|lieferbar|auf lager|vorrätig)|(?:bientôt|prévenez|prévenir|alertez|avertir).{0,35}"
    r"(?:disponible|en stock)|(?:av[ií]s[ae]|avvisa|próximamente|presto).{0,35}dispon[ií]"
    r"|(?:binnenkort|wanneer|zodra) .{0,25}(?:op voorraad|leverbaar)|(?:snart|når|när) .{0,25}(?:på|i) lager"
    r"|powiadom o dostępności|сообщить о поступлении|再入荷.{0,4}知らせ|재입고 ?알림|到[货貨]通知"
)
# The stock of a branch, a way of delivery or another variant, or a condition.
_OF_SOMETHING_ELSE = regex(
    r"pick-?up|collect|\bstores?\b|deliver|shipping|\bif\b|\?|\bor\b|\bsizes?\b|\bcolou?rs?\b|variant|filial"
    r"|magasin|tienda|negozio|winkel|livraison|größe|taille|talla|paiement|financ|review"
)
_OPTION_NAME = regex(r"swatch|variant|option|sizes|size-(?:list|box|item)|picker|selector")
_STOCK_NAME = regex(r"stock|availab|inventory")
_ORDER = regex(
    r"add to (?:\w+ )?(?:cart|bag|basket|trolley)|\bbuy\b|warenkorb|\bkaufen|\bpanier|acheter|carrito|cesta"
    r"|comprar|carrello|acquista|carrinho|winkel(?:wagen|mand)|bestel|koszyka|do košíku|košaricu"
    r"|[iî]n co[sșş]|kosárba|\bk[öøj]+[pb]\b|varukorg|kurv|корзину|купить|sepete|καλάθι|\bkupi|ostoskori"
    r"|カートに|[购購]物[车車]|[购購][买買]|장바구니"
)
_BUTTONS = ":is(button, input[type=submit], input[type=button], a[class*=btn], a[class*=button])"
_LONGEST_NOTICE, _REACH, _CLOSE, _MOST_BUTTONS, _MOST_LEVELS = 70, 40, 12, 300, 8


class _Notice(NamedTuple):
    says: str
    is_close: bool
    """To the price or the headline."""
    is_marked: bool
    """Its element is named as the line that tells the stock."""


def find_availability(view: PageView, headline: int, price: int | None, stated: str | None) -> str | None:
    """What the markup states, unless the page plainly shows the opposite."""
    stated = _stated_name(stated) if stated else None
    if stated not in (None, _OUT, "SoldOut", *_ON_SALE):
        return stated
    aside = view.layout.lies_in("footer", "related", "carousel", "review", "dialog", after=headline)
    if price is not None and aside[price]:
        aside[headline : price + _CLOSE] = False
    end = min((price or headline + 2 * _REACH) + _REACH, len(view.texts))
    blocks = range(max(headline - _REACH // 2, 0), end)
    notices = list(_notices(view, [block for block in blocks if not aside[block]], headline, price))
    close = {notice.says for notice in notices if notice.is_close}
    button = _order_button(view, headline, aside)
    # Themes hold a notice for every state and hide all but one, so a working button outweighs most notices.
    is_marked_out = close == {_OUT} and any(each.is_close and each.is_marked for each in notices)
    is_out = is_marked_out if button == _IN else close == {_OUT} or (button == _OUT and _IN not in close)
    if stated in _ON_SALE:
        return _OUT if is_out else stated
    if stated:
        return _IN if button == _IN and close == {_IN} else stated
    if is_out or (button == _IN and price is not None):
        return _OUT if is_out else _IN
    lines = (view.texts[block] for block in blocks if not aside[block])
    is_offered = price is not None and button is None and any(map(_is_order, lines))
    return notices[0].says if notices else _IN if is_offered else None


def _stated_name(value: str) -> str | None:
    return _BY_KEY.get(re.sub(r"[^a-z]", "", local_name(value).lower())) or _said_in(value[:_LONGEST_NOTICE])


def _said_in(text: str) -> str | None:
    if _AWAITED.search(text := folded(text)):
        return _OUT
    if found := _UNAVAILABLE.search(text):
        return None if _NOT_YET.search(text, 0, found.start()) else _OUT
    if found := _AVAILABLE.search(text):
        is_negated = _NEGATED_BEFORE.search(text, 0, found.start()) or _NEGATED_WITHIN.match(
            text, found.start()
        )
        return _OUT if is_negated else _IN
    return None


def _notices(view: PageView, blocks: list[int], headline: int, price: int | None) -> Iterator[_Notice]:
    for block in blocks:
        for line in folded(view.texts[block]).split("\n")[:_CLOSE]:
            if len(line) > _LONGEST_NOTICE or not (says := _said_in(line)):
                continue
            around = view.around(view.container_of(block), 3)
            own = [each for each in around if not each.lo <= headline < each.hi]
            marks = [mark for phrase in view.phrases(block) if _said_in(phrase.text) for mark in phrase.marks]
            names = names_of(*marks, *own[:1])
            tags = {mark.tag for mark in marks} | {each.tag for each in own}
            is_option = not tags.isdisjoint(("label", "option", "select", "fieldset"))
            if is_option or _OPTION_NAME.search(names_of(*marks, *own)) or around[0].collapsed:
                continue
            if says == _OUT and _OF_SOMETHING_ELSE.search(line):
                continue
            is_close = headline - 3 <= block <= max(price or 0, headline) + _CLOSE
            is_marked = bool(_STOCK_NAME.search(names)) and "badge" not in names and not _AWAITED.search(line)
            yield _Notice(says, is_close, is_marked)


def _is_order(label: str) -> bool:
    return len(label) <= _LONGEST_NOTICE and _ORDER.search(folded(label)) is not None


def _order_button(view: PageView, headline: int, aside: Mask) -> str | None:
    """`InStock` if the product's own button works, `OutOfStock` if it says so, `Disabled`, or None."""
    containers: dict[int, Container] = {}
    above = None
    for node in view.page.tree.css(f"{_BUTTONS}:not(header *, nav *, footer *)")[:_MOST_BUTTONS]:
        attrs = node.attributes
        label = (attrs.get("value") or "").strip() if node.tag == "input" else opening_text(node)
        if len(label) > _LONGEST_NOTICE:
            continue
        is_out = _UNAVAILABLE.match(label := folded(label)) is not None
        if not (is_out or _ORDER.search(label)) or "hidden" in attrs:
            continue
        containers = containers or {each.node.mem_id: each for each in view.containers}
        holder = _container_around(node, containers) or view.containers[0]
        if holder.lo > headline and aside[min(holder.lo, len(aside) - 1)]:
            continue
        is_disabled = "disabled" in attrs or attrs.get("aria-disabled") == "true"
        state = _IN if not is_disabled and _ORDER.search(label) else _OUT if is_out else "Disabled"
        if holder.hi > headline:
            return state
        above = state
    return above


def _container_around(node: LexborNode, containers: dict[int, Container]) -> Container | None:
    for _ in range(_MOST_LEVELS):
        if node.mem_id in containers or node.parent is None:
            break
        node = node.parent
    return containers.get(node.mem_id)
