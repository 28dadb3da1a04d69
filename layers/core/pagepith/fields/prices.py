"""Amounts of money, as pages print and state them."""

import re
from decimal import Decimal
from typing import NamedTuple

from price_parser import Price as Parsed

from pagepith.fields.page_view import PageView, marks_from, names_of
from pagepith.page.model import Mark

_SIGN = (
    r"(?:\b[A-Z]{1,2} ?)?\$|[£¥￥€₹₽₺₩₴₪₫₱฿₦₸₾円元원]|(?<![^\W\d])(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK"
    r"|PLN|CZK|HUF|RON|BGN|HRK|RSD|RUB|UAH|TRY|INR|JPY|CNY|KRW|BRL|MXN|ARS|CLP|COP|ZAR|AED|SAR|EGP|ILS|SGD"
    r"|HKD|MYR|IDR|THB|VND|PHP|PKR|NGN|TL|RM|Ft|Rp|(?i:zł|kč|kr|kn|lei|rs|fr|euros?|руб|грн|лв|дин|ريال"
    r"|تومان))\.?(?![^\W\d])"
)
_AMOUNT = (
    r"(?<![\d.,])\d{1,9}(?:[ .,'’\xa0\u202f]\d{3}(?!\d)|,\d\d(?=,\d)){0,4}(?:[.,] ?\d\d?(?!\d)|[.,][-–])?"
)
_PRICE = re.compile(
    rf"(?P<euros>(?<![\d.,])\d{{1,6}} ?€ ?\d\d(?![\d.,%]| ?[€%]))"
    rf"|(?P<before>{_SIGN})\s?(?P<first>{_AMOUNT})|(?P<second>{_AMOUNT})\s?(?P<after>{_SIGN})"
)
_BARE_AMOUNT = re.compile(rf"\W{{0,3}}(?P<first>{_AMOUNT})\W{{0,3}}")
_MACHINE_AMOUNT = re.compile(r"\d{1,12}(?:\.\d{1,2}|\.\d{4,20}|\.\d\d0)?")
_CODES = {
    "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₺": "TRY", "₩": "KRW", "₴": "UAH", "₪": "ILS",
    "₫": "VND", "₱": "PHP", "฿": "THB", "₦": "NGN", "₸": "KZT", "₾": "GEL", "円": "JPY", "원": "KRW",
    "us$": "USD", "ca$": "CAD", "au$": "AUD", "a$": "AUD", "nz$": "NZD", "hk$": "HKD", "r$": "BRL",
    "zł": "PLN", "kč": "CZK", "kn": "HRK", "lei": "RON", "ft": "HUF", "tl": "TRY", "rm": "MYR", "rp": "IDR",
    "руб": "RUB", "грн": "UAH", "лв": "BGN", "euro": "EUR", "euros": "EUR",
}  # fmt: skip
_FORMER_NAME = re.compile(
    r"\b(?:old|was|compare|before|original|list|rrp|msrp|uvp|strike|previous|former)\w{0,8}"
)
_FORMER_LABEL = re.compile(
    r"(?:\b(?:was|rrp|msrp|uvp|pvp|statt|list price|compare at|au lieu de|antes|vorher|van|adviesprijs)\b"
    r"|原价|定価)[^\d]{0,12}$",
    re.IGNORECASE,
)
_CENT, _TOO_MUCH = Decimal("0.01"), 10**15
_LONGEST_LINE, _MOST_PIECES = 200, 60


class Shown(NamedTuple):
    amount: Decimal
    sign: str | None
    block: int
    before: str
    after: str
    """The words beside it, up to the next price."""
    names: str
    """Those of the inline elements around it."""
    is_former: bool


def stated_amount(value: object) -> Decimal | None:
    """A machine-readable price should have a point, but is often written as it is printed."""
    text = str(value).strip()[:_LONGEST_LINE] if type(value) in (str, int, float) else ""
    return _bounded(Decimal(text) if _MACHINE_AMOUNT.fullmatch(text) else Parsed.fromstring(text).amount)


def _bounded(amount: Decimal | None) -> Decimal | None:
    if not amount or amount >= _TOO_MUCH:
        return None
    # Floating point leaves a tail, as in 19.989999999999998.
    return amount.quantize(_CENT) if amount != amount.quantize(_CENT / 10) else amount


def currency_of(sign: str | None) -> str | None:
    sign = (sign or "").replace(" ", "").removesuffix(".")
    return _CODES.get(sign.lower(), sign.upper() if len(sign) == 3 and sign.isascii() else sign) or None


def prices_in(view: PageView, block: int) -> list[Shown]:
    text = view.texts[block]
    if len(text) > _LONGEST_LINE or not any(map(str.isdigit, text)):
        return []
    if not _PRICE.search(text) and not _BARE_AMOUNT.fullmatch(text):
        return []
    container = view.container_of(block)
    line, marks = "", list[Mark | None]()  # the mark of each character
    for piece, mark in view.page.blocks[block].pieces[:_MOST_PIECES]:
        piece = " ".join(f"x{piece}x".split())[1:-1]
        # Cents are often raised, with no point before them.
        if mark and (cents := re.fullmatch(r" ?\^?(\d\d) ?", piece)) and line.rstrip()[-1:].isdigit():
            line, piece = line.rstrip(), f"{',' if '.' in line[-5:] else '.'}{cents[1]} "
        elif piece[:1].isdigit() and line[-1:].isdigit():
            piece = f" | {piece}"
        line = (line + piece.lstrip()) if line.endswith(" ") else line + piece
        marks = marks[: len(line) - len(piece.lstrip())]
        marks += [mark] * (len(line) - len(marks))
    found = list(_PRICE.finditer(line)) or list(filter(None, [_BARE_AMOUNT.fullmatch(line.strip())]))
    shown = []
    for position, match in enumerate(found):
        parts = match.groupdict()
        printed = parts.get("euros") or parts["first"] or parts["second"]
        around = marks_from(marks[min(match.start() + match[0].index(printed) + 1, len(marks)) - 1])
        before = line[found[position - 1].end() if position else 0 : match.start()]
        after = line[match.end() : found[position + 1].start() if position + 1 < len(found) else None]
        sign = "€" if parts.get("euros") else parts.get("before") or parts.get("after")
        names = names_of(*around)
        own = f"{names} {names_of(container) if len(found) == 1 else ''}"
        amount = _bounded(Parsed.fromstring(re.sub(r"(?<=[.,]) |['’]", "", printed)).amount)
        if amount and (sign or "price" in own):
            is_struck = container.struck or any(mark.struck for mark in around)
            is_named = "price" in own and _FORMER_NAME.search(own.replace("_", "-").replace("listing", ""))
            is_former = bool(is_struck or is_named or _FORMER_LABEL.search(before))
            shown.append(Shown(amount, sign, block, before, after, names, is_former))
    return shown
