"""Reads a number as markup states it or as a page prints it."""

import re
import unicodedata
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from pagepith.fields.notation import Currency, Notation, scale_words
from pagepith.lazy import regex

_FIGURE = (
    r"(?:(?<!\d)(?<!\d[.,])\d{1,12}+(?:[ .,'’]\d{3}(?!\d)|,\d\d(?=,\d)){0,4}"
    r"(?:[.,] ?\d\d?(?!\d)|[.,]\d{3,6}(?!\d)|[.,][-–])?|(?<![\w.])\.\d\d(?!\d))(?!\d)"
)
_PARTS = regex(
    r"(?P<whole>\d*|\d{1,3}(?P<group>[ .,'’])(?:\d{2,3}(?P=group))*\d{3})"
    r"(?:(?P<mark>[.,]) ?(?P<fraction>\d+|[-–]))?"
)
_THOUSANDS_OR_DECIMALS = regex(r"[1-9]\d{0,2}([.,])\d{3}")
_MACHINE_NUMBER = regex(r"(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})(?:[eE][-+]?\d\d?)?")
# These are strung together, as in `1만 5천`, so they are read alike whatever the page's language.
_HAN_SCALES = {"百": 2, "백": 2, "千": 3, "천": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8}
_HAN_SCALE = f"[{''.join(_HAN_SCALES)}]"
_TERM = regex(r"([\d.,'’ ]*[-–]?)([^\d ]*) ?")
_OTHER_FORMS = regex(r"[^\D0-9]|[\uff01-\uff5e\uffe0-\uffe6]")
_PLAIN_FORMS = str.maketrans("٫٬", ".,", "\u200e\u200f\u061c")
_LONGEST_VALUE = 60


class Reading(NamedTuple):
    value: Decimal | None = None
    """None where the notation leaves it ambiguous."""
    possible: tuple[Decimal, ...] = ()
    """Every value that it could have, for another source to choose from."""

    @classmethod
    def of(cls, value: Decimal) -> "Reading":
        return cls(value, (value,))


def plain_digits(text: str) -> str:
    """With ASCII in place of other scripts' digits and of full-width forms."""
    if text.isascii():
        return text
    return _OTHER_FORMS.sub(_plain_form, text.translate(_PLAIN_FORMS))


def _plain_form(found: re.Match[str]) -> str:
    return str(int(found[0])) if found[0].isdigit() else unicodedata.normalize("NFKC", found[0])


@cache
def number_pattern(language: str) -> str:
    """Matches a figure with its words of scale. One letter must touch the figure: `$20 M` may give a size."""
    words = sorted(scale_words(language).keys() - _HAN_SCALES.keys(), key=lambda word: (-len(word), word))
    spelled = "|".join(re.escape(word) for word in words if len(word) > 1)
    letters = "|".join(word for word in words if len(word) == 1)
    # Before a currency, as in `1,2 M€`, a letter cannot be a size.
    scale = rf"(?i: ?(?:{spelled})\.?|{letters}| (?:{letters})(?= ?[€$£]))(?![^\W\d])"
    return rf"{_FIGURE}(?:(?: ?{_HAN_SCALE}{{1,2}}(?: ?{_FIGURE})?){{1,4}}|{scale})?"


def printed_number(text: str, notation: Notation, currency: Currency) -> Reading:
    """The value of a match of `number_pattern`."""
    terms = [(figure.strip(), word) for figure, word in _TERM.findall(text) if figure or word]
    if len(terms) == 1 and not terms[0][1]:
        return _figure(terms[0][0], notation, currency)
    parts: list[Decimal] = []
    for figure, word in terms:
        is_han = not word or word[0] in _HAN_SCALES
        if not is_han and (found := _THOUSANDS_OR_DECIMALS.fullmatch(figure)):
            is_decimal = found[1] == (notation.decimal_mark or ".")
            figure = figure.replace(found[1], "." if is_decimal else "") + "0" * is_decimal
        if (value := _figure(figure, notation, Currency(0)).value if figure else Decimal(0)) is None:
            return Reading()
        words = scale_words(notation.scale_language)
        for power in (
            [_HAN_SCALES.get(each) for each in word] if is_han else [words.get(word.lower().rstrip("."))]
        ):
            if power is None:
                return Reading()
            # A larger scale multiplies the smaller ones before it: `3천5백만` is 35 million.
            while parts and parts[-1] < 10**power:
                value += parts.pop()
            value *= 10**power
        parts.append(value)
    total = sum(parts, Decimal(0))
    return Reading.of(Decimal(int(total)) if total == int(total) else total)


def stated_number(value: object, notation: Notation, currency: Currency) -> Reading:
    """Markup should have a decimal point and no grouping, but shops often put the printed text there."""
    text = plain_digits(str(value).strip()[:_LONGEST_VALUE]) if type(value) in (str, int, float) else ""
    if not _MACHINE_NUMBER.fullmatch(text):
        found = re.search(number_pattern(notation.scale_language), " ".join(text.split()))
        is_number = (
            found and not text.startswith("-") and not re.match(r"[.,]?\d", found.string[found.end() :])
        )
        return printed_number(found[0], notation, currency) if found and is_number else Reading()
    number = Decimal(f"{Decimal(text):f}")
    if not _THOUSANDS_OR_DECIMALS.fullmatch(text) or currency.decimals == 3:
        return Reading.of(number)
    grouped = Decimal(text.replace(".", ""))
    if currency.decimals == 0:
        # `980.000` yen has padded decimals, and `980.000` dong has grouped thousands.
        is_padded = text.endswith(".000") and currency.decimal_mark == "."
        return Reading(Decimal(int(number)) if is_padded else grouped, (grouped, number))
    may_be_printed = isinstance(value, str) and notation.decimal_mark == ","
    return Reading(None if may_be_printed else number, (number, grouped))


def stated_count(value: object, notation: Notation) -> int | None:
    number = stated_number(value, notation, Currency(0)).value
    return int(number) if number is not None and number < 10**9 and number == int(number) else None


def _figure(text: str, notation: Notation, currency: Currency) -> Reading:
    if found := _THOUSANDS_OR_DECIMALS.fullmatch(text):
        return _three_digits(text, found[1], notation.decimal_mark, currency)
    if not (parts := _PARTS.fullmatch(text)) or (parts["mark"] and parts["mark"] == parts["group"]):
        return Reading()
    whole, fraction = re.sub(r"\D", "", parts["whole"]) or "0", (parts["fraction"] or "").strip("-–")
    return Reading.of(Decimal(f"{whole}.{fraction}" if fraction else whole))


def _three_digits(text: str, mark: str, pages_mark: str | None, currency: Currency) -> Reading:
    """One mark and three digits, as in `1.299`, are either thousands or decimals."""
    grouped, decimal = Decimal(text.replace(mark, "")), Decimal(text.replace(mark, "."))
    both = (grouped, decimal)
    if currency.decimals == 3:
        return Reading(decimal if mark in (pages_mark, currency.decimal_mark, ".") else None, both)
    if currency.decimals == 0 or pages_mark not in (None, mark):
        return Reading.of(grouped)
    if currency.decimal_mark not in (None, mark) or (mark == "," and pages_mark is None):
        return Reading(grouped, both)
    # Fuel and small parts have a third decimal. But a last 0, or a comma, may be another locale's grouping.
    is_decimal = mark == pages_mark == currency.decimal_mark == "." and not text.endswith("0")
    return Reading(decimal if is_decimal else None, both)
