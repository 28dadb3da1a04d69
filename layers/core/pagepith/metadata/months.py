"""Month names in many languages, from CLDR."""

import json
import unicodedata
from functools import cache
from pathlib import Path

from pagepith.lazy import regex

MONTHS_PATH = Path(__file__).with_name("data") / "months.json"
_ACCENTS_AND_STOPS = regex("[\u0300-\u036f\u200c\u200d.॰׳]")
_PREFIX = regex("^(?:de |d['’]|ב)")
_MIN_FOREIGN_NAME = 3


def month_key(name: str) -> str:
    """Capitals lose their accents, and abbreviations their stops."""
    if not name.isascii():
        name = unicodedata.normalize("NFD", name.replace("ı", "i"))
    return _PREFIX.sub("", _ACCENTS_AND_STOPS.sub("", name.casefold()))


def month_number(name: str, language: str, any_language: bool) -> int | None:
    """Templates often declare the wrong language, so others may be asked, as long as they all agree."""
    key = month_key(name)
    number = _months_of(language).get(key) or _months_of("en").get(key)
    if number is None and any_language and len(key) >= _MIN_FOREIGN_NAME:
        return _agreed_months().get(key)
    return number


@cache
def _languages() -> dict[str, list[str]]:
    return json.loads(MONTHS_PATH.read_bytes())["languages"]


def _months_of(language: str) -> dict[str, int]:
    return _indexed(language) if language in _languages() else {}


@cache
def _indexed(language: str) -> dict[str, int]:
    months = enumerate(_languages()[language], 1)
    return {name: number for number, names in months for name in names.split("|") if name}


@cache
def _agreed_months() -> dict[str, int | None]:
    """`listopad` is November in Polish and October in Croatian."""
    agreed: dict[str, int | None] = {}
    for language in _languages():
        for name, number in _indexed(language).items():
            agreed[name] = number if agreed.get(name, number) == number else None
    return agreed
