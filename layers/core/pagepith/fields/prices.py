"""Amounts of money, as pages print and state them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from pagepith.fields._core import marks_from, names_of
from pagepith.fields.notation import Notation, conventions_of, currency_codes
from pagepith.fields.numbers import Reading, number_pattern, plain_digits, printed_number, stated_number
from pagepith.fields.page_view import PageView
from pagepith.lazy import regex
from pagepith.page.model import Container, Mark, Piece

_SYMBOLS = r"(?:\b[A-Z]{1,2} ?)?\$|[£¥€₹₽₺₩₴₪₫₱฿₦₸₾円元원]|บาท"
_ABBREVIATIONS = (
    r"TL|RM|Ft|Rp|KD|BD|JD|DT|S/(?=[ .\d])|د\.[كبأتإ]|ر\.[عس]|ج\.م"
    r"|(?i:zł|kč|kr|kn|lei|rs|fr|euros?|руб|б\.р|грн|лв|дин|ريال|تومان|vnđ|đ)"
)
# Codes that are also words, makers or standards, which often stand beside a number.
_MISTAKEN_CODES = {"ALL", "AMD", "BOB", "BSD", "CUP", "GEL", "MOP", "SOS", "SSP", "STD", "TOP", "XCD", "MRU"}
_CENTS = regex(r" ?\^?(\d\d) ?([^\w%]{0,3}|[A-Z]{3}|[^\W\d]{2}) ?")
_DECIMALS = regex(r" ?[.,](?: ?\d\d(?!\d)| ?$)")
_ENDS_IN_WHOLE_NUMBER = regex(r"(?<![\d.,])\d+(?:[.,'’ ]\d{3})* ?$")
_PRICE_IN_BLOCKS = regex(r"(?:[^\d\n]{1,3}\n?)?\d[\d.,'’ ]*(?:\n[.,])?\n[.,]?\d\d(?: ?\n?[^\d\n%]{1,3})?")
_PRICE_NAME = regex(r"pri(?:ce|x|js|s\b)|preis|precio|prezzo|pre[cç]o|\bcena|\bpret|amount")
_RANGE_START = regex(r"(\d[\d., ]*\d) ?[-–] ?")
_PER_UNIT = regex(r" ?(?:/|(?:per|pro|je|par|por) )")
_FORMER_NAME = regex(
    r"\b(?:old|was(?!h)|compare|before|original|list-?price|price-?list\b(?!-)|rrp|msrp|uvp|strike|previous|former)"
)
_FORMER_LABEL = regex(
    r"(?:\b(?:was|rrp|msrp|uvp|pvp|statt|list price|compare at|au lieu de|antes|vorher|van|adviesprijs)\b"
    r"|原价|定価)[^\d]{0,12}$",
    re.IGNORECASE,
)
_HUNDREDTHS = {"¢": "$", "p": "£"}
_CENT, _LEAST, _TOO_MUCH = Decimal("0.01"), Decimal("0.0001"), 10**14
_LONGEST_LINE, _MOST_PIECES, _LONGEST_PART, _MOST_PARTS = 200, 60, 12, 4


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
    is_sure: bool = True
    """False if it could be read two ways. `amount` is then one of them."""


class _Patterns(NamedTuple):
    with_sign: re.Pattern[str]
    bare: re.Pattern[str]


def is_price_name(names: str) -> bool:
    return _PRICE_NAME.search(names) is not None


def stated_amount(value: object, notation: Notation) -> Reading:
    sign = re.search(_SYMBOLS, value[:_LONGEST_LINE]) if isinstance(value, str) else None
    amount, possible = stated_number(value, notation, conventions_of(sign[0] if sign else None, notation))
    return Reading(_rounded(amount), tuple(filter(None, map(_rounded, possible))))


def prices_in(view: PageView, block: int) -> list[Shown]:
    """Those that have only one reading in the page's declared language."""
    if not _may_have_price(view.texts[block]):
        return []
    notation = Notation(view.locale)
    return [price for price in read_prices(view, block, notation) if price.is_sure]


def read_prices(
    view: PageView, block: int, notation: Notation, stated: frozenset[Decimal] = frozenset()
) -> Iterator[Shown]:
    """The `stated` prices settle those that could be read two ways."""
    if not _may_have_price(text := view.texts[block]):
        return
    patterns, text = _patterns(notation.scale_language), " ".join(plain_digits(text).split())
    if len(text) > 2 * _LONGEST_PART and not patterns.with_sign.search(text):
        return
    container = view.container_of(block)
    line, marks = _joined(_pieces(view, block))
    found = list(patterns.with_sign.finditer(line)) or list(filter(None, [patterns.bare.fullmatch(line)]))
    for position, match in enumerate(found):
        parts = match.groupdict()
        group = next(name for name in ("first", "second", "euros") if parts.get(name))
        around = marks_from(marks[match.start(group)])
        before = line[found[position - 1].end() if position else 0 : match.start()]
        after = line[match.end() : found[position + 1].start() if position + 1 < len(found) else None]
        sign = "€" if group == "euros" else parts.get("before") or parts.get("after")
        names = names_of(*around)
        own = f"{names} {names_of(container) if len(found) == 1 else ''}"
        printed = parts[group]
        # Of a range with one sign, such as `20 – 35 €`, the lower end counts.
        if group == "second" and (lower := _RANGE_START.fullmatch(before)) and printed[-1].isdigit():
            printed, before = lower[1], ""
        reading = _reading(printed, sign, after, notation)
        settled = next((each for each in reading.possible if each in stated), reading.value)
        amount = _rounded(settled or next(iter(reading.possible), None))
        is_named_price = is_price_name(own) or is_price_name(names_of(*_split_price(view, block)))
        if amount and (is_named_price or sign not in (None, "p")):
            is_struck = container.struck or any(mark.struck for mark in around)
            is_named = "price" in own and _FORMER_NAME.search(own.replace("_", "-"))
            is_former = bool(is_struck or is_named or _FORMER_LABEL.search(before))
            sign = _HUNDREDTHS.get(sign or "", sign)
            yield Shown(amount, sign, block, before, after, names, is_former, settled is not None)


def _may_have_price(text: str) -> bool:
    return len(text) <= _LONGEST_LINE and any(map(str.isdigit, text))


@cache
def _patterns(language: str) -> _Patterns:
    number, codes = number_pattern(language), "|".join(sorted(currency_codes().keys() - _MISTAKEN_CODES))
    sign = rf"{_SYMBOLS}|(?<![^\W\d])(?:(?=[A-Z]{{3}})(?:{codes})|{_ABBREVIATIONS})\.?(?![^\W\d])"
    return _Patterns(
        re.compile(
            # No price starts at a space or inside a word, and most of a line is ruled out so.
            r"(?! |(?<=[a-zA-Z])[a-z])"
            r"(?:(?P<euros>(?<![\d.,])\d{1,3}(?:[ .]?\d{3})? ?€ ?\d\d(?![\d.,%]| ?[€%]))"
            rf"|(?P<before>{sign}) ?(?P<first>{number})"
            rf"|(?P<second>{number})(?: de| d['’])? ?(?P<after>{sign}|¢|(?<=\d)p\b)"
            # In `4.50 CHF 2.25`, the sign is the second amount's.
            r"(?! ?\d+[.,]\d\d$))"
        ),
        re.compile(rf"[^\w.%+−-]{{0,3}}(?P<first>{number})[^\w%]{{0,3}}"),
    )


def _reading(printed: str, sign: str | None, after: str, notation: Notation) -> Reading:
    if "€" in printed:
        euros, cents = (re.sub(r"\D", "", part) for part in printed.split("€"))
        return Reading.of(Decimal(f"{euros}.{cents}"))
    if sign in ("$", "£") and notation.decimal_mark == "." and after.lstrip()[:1].isalpha():
        # English does not group by spaces, so `$5 100 ml` is five dollars.
        printed = re.sub(r"(?<=\d) \d{3}$", "", printed)
    reading = printed_number(printed, notation, conventions_of(sign, notation))
    if sign in _HUNDREDTHS:
        return Reading.of(reading.value / 100) if reading.value else Reading()
    if reading.possible and reading.value is None and _PER_UNIT.match(after):
        return reading._replace(value=min(reading.possible))
    return reading


def _rounded(amount: Decimal | None) -> Decimal | None:
    """Floating point and tax calculations leave a tail, as in 19.989999999999998."""
    if not amount or not _LEAST <= amount < _TOO_MUCH:
        return None
    if amount == amount.quantize(_CENT / 10) or (amount < 1 and amount == amount.quantize(_LEAST)):
        return amount
    return amount.quantize(_CENT) or None


def _split_price(view: PageView, block: int) -> list[Container]:
    """The element that lays out a price's sign, whole number and cents as blocks, if the block is in one."""
    if len(view.texts[block]) > _LONGEST_PART:
        return []
    holder = next((each for each in view.around(view.container_of(block), 3) if each.hi - each.lo > 1), None)
    if holder is None or holder.hi - holder.lo > _MOST_PARTS or holder.tag == "tr":
        return []
    is_split = _PRICE_IN_BLOCKS.fullmatch("\n".join(view.texts[holder.lo : holder.hi])[:_LONGEST_LINE])
    return [holder] if is_split else []


def _pieces(view: PageView, block: int) -> list[Piece]:
    """Of a price that is split into blocks, the block with its whole number gets all the pieces."""
    for holder in _split_price(view, block):
        if any(map(_may_have_price, view.texts[holder.lo : block])):
            return []
        return [(text, None) for text in view.texts[holder.lo : holder.hi]]
    return view.page.blocks[block].pieces[:_MOST_PIECES]


def _joined(pieces: list[Piece]) -> tuple[str, list[Mark | None]]:
    """The pieces as one line, and the mark of each character."""
    line, marks = "", list[Mark | None]()
    is_spaced = False
    for raw, mark in pieces:
        piece = " ".join(f"x{plain_digits(raw)}x".split())[1:-1]
        is_apart = mark is not None or not is_spaced
        # Cents often have an element of their own, with no point before them.
        if is_apart and (cents := _CENTS.fullmatch(piece)) and _ENDS_IN_WHOLE_NUMBER.search(line):
            line = line.rstrip()
            piece = f"{',' if '.' in line[-4:] else '.'}{cents[1]} {cents[2]}"
        elif _DECIMALS.match(piece) and _ENDS_IN_WHOLE_NUMBER.search(line):
            line, piece = line.rstrip(), piece.lstrip()
        elif piece[:1].isdigit() and line[-1:].isdigit():
            piece = f" | {piece}"
        marks = marks[: len(line)]
        line += piece.lstrip() if line.endswith(" ") or not line else piece
        marks += [mark] * (len(line) - len(marks))
        is_spaced = line.endswith(" ")
    return line.rstrip(), marks
