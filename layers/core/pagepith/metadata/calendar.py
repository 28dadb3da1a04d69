"""Reads a whole day from text. A part of a date, or one that could be read two ways, is no date."""

import re
from datetime import UTC, date, datetime
from typing import NamedTuple

from pagepith.lazy import regex
from pagepith.metadata.months import month_number

# Thai counts from 543 BC.
_YEAR = r"((?:19|20|25)\d\d)(?!\d)"
_BUDDHIST_ERA = 543
_ORDINAL = r"(?:st|nd|rd|th|er|º|°|\.|-?го|η|ς)?+"
# Not `\w`, which leaves out the vowel signs of Indic scripts.
_NAME = r"[^\s\d,/:|()·•–—،-]{2,20}+"
_DATE = regex(
    r"(?<![\d.])(?:"
    rf"{_YEAR} ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)"
    rf"|(\d\d?)([-/.]) ?(\d\d?)\5 ?{_YEAR}"
    rf"|(\d\d?){_ORDINAL}[ /-]?(?:de |of )?({_NAME}(?: {_NAME}| \d\d?(?=,| năm))??)[,،]?[ /-]"
    rf"(?:del? |năm |พ\.ศ\. ?)?{_YEAR}"
    rf"|{_YEAR}(?:\.| m\.|[-(]?e?\)?ko| ж\.|-yil,?)?[ -](?:(?!gada)({_NAME})[ -](\d\d?)(?![\d:]|,? \d{{4}})"
    rf"|(?:gada )?(\d\d?)\.?[ -]({_NAME}))"
    rf"|(\d\d?){_ORDINAL}(?:, ?| )(?:\d\d:\d\d:\d\d (?:[A-Z]{{3,4}} )?)?{_YEAR})",
    re.IGNORECASE,
)
_NAME_BEFORE = regex(rf"(?<![^\s\d,/:|()·•–—،-])({_NAME}) $")
_HAS_YEAR = regex(r"(?:19|20|25)\d\d")
_OTHER_DIGIT = regex(r"[^\D0-9]")
_ISO = regex(r"((?:19|20)\d\d)-(\d\d)-(\d\d)(?!\d)")
_COMPACT = regex(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{4,6}\S*)?")
_TIMESTAMP = regex(r"(1\d{9})(?:\d{3})?")
# What a publishing system writes when it has no date.
_PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01", "1899-12-30")
_MAX_VALUE, _MAX_NAME = 100, 22


class Found(NamedTuple):
    day: str
    start: int
    end: int


def stated_day(value: str | None, language: str | None) -> str | None:
    """The day in a machine-readable value, in the publisher's own time zone."""
    value = (value or "").strip()[:_MAX_VALUE]
    if plain := _ISO.match(value) or _COMPACT.fullmatch(value):
        return iso_day(*plain.groups())
    if stamp := _TIMESTAMP.fullmatch(value):
        return datetime.fromtimestamp(int(stamp[1]), UTC).date().isoformat()
    return next((found.day for found in days_in(value, language)), None)


def days_in(text: str, language: str | None) -> list[Found]:
    text = text if text.isascii() else _OTHER_DIGIT.sub(lambda found: str(int(found[0])), text)
    days = []
    position = 0 if _HAS_YEAR.search(text) else len(text)
    while found := _DATE.search(text, position):
        day, start = _day(found, (language or "").lower())
        if day:
            days.append(Found(day, start, found.end()))
        position = found.end() if day else found.start() + 1
    return days


def iso_day(year: str | int, month: str | int, day: str | int) -> str | None:
    try:
        text = date(int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
    return None if text in _PLACEHOLDERS else text


def _day(found: re.Match[str], tag: str) -> tuple[str | None, int]:
    """The day, and where its text starts."""
    start, language = found.start(), tag.partition("-")[0]
    month: str | int | None
    if found[1]:
        year, month, day = found[1], found[2], found[3]
    elif found[4]:
        year = found[7]
        day, month = _in_order(found[4], found[6], found[5], tag)
    elif found[8]:
        year, day, month = found[10], found[8], month_number(found[9], language, any_language=True)
    elif found[11]:
        name = found[12] or found[15]
        year, day = found[11], found[13] or found[14]
        month = month_number(name, language, any_language=len(name) > 4)
    elif before := _NAME_BEFORE.search(found.string, max(start - _MAX_NAME, 0), start):
        year, day, start = found[17], found[16], before.start()
        month = month_number(before[1], language, any_language=True)
    else:
        return None, start
    if not month:
        return None, start
    if year.startswith("25"):
        is_thai = language == "th" or any("\u0e01" <= letter <= "\u0e5b" for letter in found[0])
        return iso_day(int(year) - _BUDDHIST_ERA, month, day) if is_thai else None, start
    return iso_day(year, month, day), start


def _in_order(first: str, second: str, separator: str, tag: str) -> tuple[str, str | None]:
    """Day and month. Plain `en` does not tell how 03/04/2025 is read."""
    if int(first) > 12 or int(first) == int(second):
        return first, second
    if int(second) > 12 or (tag == "en-us" and separator != "."):
        return second, first
    return first, second if separator == "." or tag not in ("", "en", "en-ca") else None
