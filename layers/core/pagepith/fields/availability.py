"""Whether a product can be had, in the names of schema.org."""

import re

from pagepith.fields.page_view import PageView, opening_text

_NAMES = (
    *("InStock", "OutOfStock", "SoldOut", "PreOrder", "PreSale", "BackOrder", "Discontinued"),
    *("LimitedAvailability", "InStoreOnly", "OnlineOnly", "MadeToOrder", "Reserved"),
)
_BY_KEY = {name.lower(): name for name in _NAMES} | {"oos": "OutOfStock", "available": "InStock"}
_UNAVAILABLE = re.compile(
    r"out of stock|sold out|(?:currently|temporarily|product(?: is)?) (?:unavailable|not available)"
    r"|no longer available|ausverkauft|nicht (?:mehr )?(?:verfügbar|lieferbar|auf lager|vorrätig)"
    r"|rupture de stock|épuisé|indisponible|plus disponible|agotado|sin stock|no disponible|esaurito"
    r"|non disponibile|esgotado|indisponível|uitverkocht|niet (?:op voorraad|leverbaar)|niedostępny"
    r"|stoc epuizat|vyprodáno|slut i lager|нет в наличии|tükendi|売り切れ|在庫切れ|缺货|已售罄|품절",
    re.IGNORECASE,
)
_AVAILABLE = re.compile(
    r"\bin stock|auf lager|\blieferbar|vorrätig|\ben stock|\bdisponib|op voorraad|em estoque|\b[iî]n stoc"
    r"|dostępny|skladem|i lager|på lager|в наличии|在庫あり|有货",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"add to (?:\w+ )?(?:cart|bag|basket|trolley)|\bbuy\b|warenkorb|\bkaufen|\bpanier|acheter|carrito|cesta"
    r"|comprar|carrello|acquista|carrinho|winkel(?:wagen|mand)|bestel|koszyka|do košíku|košaricu"
    r"|[iî]n co[sșş]|kosárba|\bk[öøj]+p\b|varukorg|корзину|купить|sepete|καλάθι|\bkupi|ostoskori|カートに"
    r"|[购購]物[车車]|[购購][买買]|장바구니",
    re.IGNORECASE,
)
_LONGEST_NOTICE, _REACH, _MOST_BUTTONS = 70, 40, 300


def stated_availability(value: str) -> str | None:
    key = re.sub(r"[^a-z]", "", value.lower().rstrip("/").rpartition("/")[2])
    return _BY_KEY.get(key) or _said_in(value)


def shown_availability(view: PageView, headline: int, price: int | None) -> str | None:
    """What the lines by the price say, or else a button that offers to sell it."""
    # A notice beside a working button is of another size or colour, or one that a script would reveal.
    if price is not None and _has_order_button(view):
        return "InStock"
    blocks = view.texts[max(headline - _REACH // 2, 0) : (price or headline + 2 * _REACH) + _REACH]
    lines = [line for text in blocks for line in text.split("\n") if len(line) <= _LONGEST_NOTICE]
    is_offered = price is not None and any(map(_ORDER.search, lines))
    return next(filter(None, map(_said_in, lines)), "InStock" if is_offered else None)


def _said_in(text: str) -> str | None:
    return "OutOfStock" if _UNAVAILABLE.search(text) else "InStock" if _AVAILABLE.search(text) else None


def _has_order_button(view: PageView) -> bool:
    buttons = ":is(button, input[type=submit], input[type=button], a[class*=btn], a[class*=button])"
    for node in view.page.tree.css(f"{buttons}:not(header *, nav *, footer *)")[:_MOST_BUTTONS]:
        attrs = node.attributes
        label = (attrs.get("value") or "").strip() if node.tag == "input" else opening_text(node)
        if len(label) <= _LONGEST_NOTICE and (_UNAVAILABLE.search(label) or _ORDER.search(label)):
            return not _UNAVAILABLE.search(label) and "disabled" not in attrs
    return False
