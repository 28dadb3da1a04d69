"""How languages and currencies print numbers, from CLDR."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

NOTATIONS_PATH = Path(__file__).with_name("data") / "notations.json"

_CODES = {
    "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₺": "TRY", "₩": "KRW", "₴": "UAH", "₪": "ILS",
    "₫": "VND", "₱": "PHP", "฿": "THB", "₦": "NGN", "₸": "KZT", "₾": "GEL", "円": "JPY", "원": "KRW",
    "us$": "USD", "ca$": "CAD", "au$": "AUD", "a$": "AUD", "nz$": "NZD", "hk$": "HKD", "r$": "BRL",
    "nt$": "TWD", "mx$": "MXN", "zł": "PLN", "kč": "CZK", "kn": "HRK", "lei": "RON", "ft": "HUF",
    "tl": "TRY", "rm": "MYR", "rp": "IDR", "руб": "RUB", "грн": "UAH", "лв": "BGN", "euro": "EUR",
    "euros": "EUR", "đ": "VND", "vnđ": "VND", "บาท": "THB", "s/": "PEN", "kd": "KWD", "د.ك": "KWD",
    "bd": "BHD", "د.ب": "BHD", "jd": "JOD", "د.أ": "JOD", "dt": "TND", "د.ت": "TND", "ر.ع": "OMR",
    "د.إ": "AED", "ر.س": "SAR", "ج.م": "EGP", "б.р": "BYN",
}  # fmt: skip
_SHARED_BY = {"¥": ("JPY", "CNY"), "kr": ("DKK", "NOK", "SEK", "ISK")}
_ALSO_MEANS = {"£": ("EGP", "GIP"), "lei": ("MDL",), "руб": ("BYN",), "руб.": ("BYN",)}
# A sign that several currencies share is taken to print numbers as this one does.
_PRINTS_AS = {"$": "USD", "¥": "JPY", "元": "CNY", "kr": "DKK", "rs": "INR"}


class Notation(NamedTuple):
    """What is known of how a page prints its prices."""

    language: str = ""
    """A tag in lower case, such as `es-mx`."""
    currency: str | None = None
    """The code that its markup states."""

    @property
    def decimal_mark(self) -> str | None:
        marks, parts = _tables()["decimal_marks"], self.language.split("-")
        return marks.get(f"{parts[0]}-{parts[-1]}") or marks.get(parts[0])

    @property
    def scale_language(self) -> str:
        language = self.language.partition("-")[0]
        return language if language in _tables()["scale_words"] else "en"


class Currency(NamedTuple):
    decimals: int = 2
    decimal_mark: str | None = None
    """In the countries that use it."""


def currency_of(sign: str | None) -> str | None:
    """The ISO 4217 code, or else the sign itself."""
    sign = (sign or "").replace(" ", "").removesuffix(".")
    return _CODES.get(sign.lower(), sign.upper() if len(sign) == 3 and sign.isascii() else sign) or None


def may_stand_for(sign: str | None, code: str | None) -> bool:
    printed = currency_of(sign)
    if printed == "$":
        return code not in ("EUR", "GBP", "JPY", "INR", "CHF")
    if shared := _SHARED_BY.get((printed or "").lower()):
        return code in (None, *shared)
    return code in (None, printed, *_ALSO_MEANS.get(sign or "", ())) or not is_code(printed)


def is_code(currency: str | None) -> bool:
    return currency in currency_codes()


def currency_codes() -> dict[str, Any]:
    return _tables()["currencies"]


def conventions_of(sign: str | None, notation: Notation) -> Currency:
    code = currency_of(sign) or ""
    if not is_code(code):
        code = notation.currency or _PRINTS_AS.get(code.lower(), "")
    return Currency(*currency_codes().get(code, ()))


@cache
def scale_words(language: str) -> dict[str, int]:
    """The power of ten of each word such as `million`. Pages in any language use the English ones."""
    words = _tables()["scale_words"]
    return words["en"] | words[language]


@cache
def _tables() -> dict[str, Any]:
    return json.loads(NOTATIONS_PATH.read_bytes())
