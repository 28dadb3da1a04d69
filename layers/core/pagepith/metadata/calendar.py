"""Reads a whole day from text. A part of a date, or one that could be read two ways, is no date."""

import re
from datetime import UTC, date, datetime
from typing import Literal, NamedTuple

Order = Literal["day_first", "month_first"] | None

# English, German, French, Spanish, Portuguese, Italian, Dutch, Swedish, Turkish, Polish, Russian, Greek
# and Arabic.
_MONTH_NAMES = (
    "jan january januar jänner janvier janv enero ene janeiro gennaio januari ocak stycznia января "
    "ιανουαρίου يناير",
    "feb february februar février févr febrero fevereiro fev febbraio februari şubat lutego февраля "
    "φεβρουαρίου فبراير",
    "mar march märz mär mrz mars marzo março maart mart marca марта μαρτίου مارس",
    "apr april avril avr abril abr aprile nisan kwietnia апреля απριλίου أبريل",
    "may mai mayo maio maggio mei maj mayıs maja мая μαΐου مايو",
    "jun june juni juin junio junho giugno haziran czerwca июня ιουνίου يونيو",
    "jul july juli juillet juil julio julho luglio temmuz lipca июля ιουλίου يوليو",
    "aug august août agosto augustus augusti ağustos sierpnia августа αυγούστου أغسطس",
    "sep sept september septembre septiembre setembro settembre eylül września сентября σεπτεμβρίου سبتمبر",
    "oct october oktober okt octobre octubre outubro ottobre ekim października октября οκτωβρίου أكتوبر",
    "nov november novembre noviembre novembro kasım listopada ноября νοεμβρίου نوفمبر",
    "dec december dezember dez décembre déc diciembre dic dezembro dicembre aralık grudnia декабря "
    "δεκεμβρίου ديسمبر",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_YEAR = r"((?:19|20)\d\d)(?!\d)"
_ORDINAL = r"(?:st|nd|rd|th|er|º|\.)?"
_DATE = re.compile(
    rf"(?<![\d.]){_YEAR}\s?[-/.年년]\s?(\d\d?)\s?[-/.月월]\s?(\d\d?)(?!\d)"
    rf"|(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\5 ?{_YEAR}"
    rf"|(?<!\d)(\d\d?){_ORDINAL}[ -]?(?:de |of )?([^\W\d]{{3,12}})\.?,?[ -](?:de )?{_YEAR}"
    rf"|\b([^\W\d]{{3,12}})\.? (\d\d?){_ORDINAL}(?:, ?| )(?:\d\d:\d\d:\d\d (?:[A-Z]{{3,4}} )?)?{_YEAR}",
    re.IGNORECASE,
)
_HAS_YEAR = re.compile(r"(?:19|20)\d\d")
# Arabic-Indic, Persian and full-width digits.
_OTHER_DIGIT = re.compile("[٠-٩۰-۹０-９]")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{4,6}\S*)?")
_TIMESTAMP = re.compile(r"(1\d{9})(?:\d{3})?")
# What a publishing system writes when it has no date.
_PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01", "1899-12-30")


class Found(NamedTuple):
    day: str
    start: int
    end: int


def stated_day(value: str | None, order: Order) -> str | None:
    """The day in a machine-readable value, in the publisher's own time zone."""
    value = (value or "").strip()[:100]
    if compact := _COMPACT.fullmatch(value):
        return iso_day(*compact.groups())
    if stamp := _TIMESTAMP.fullmatch(value):
        return datetime.fromtimestamp(int(stamp[1]), UTC).date().isoformat()
    return next((found.day for found in days_in(value, order)), None)


def days_in(text: str, order: Order) -> list[Found]:
    text = text if text.isascii() else _OTHER_DIGIT.sub(lambda found: str(int(found[0])), text)
    if not _HAS_YEAR.search(text):
        return []
    return [Found(day, *found.span()) for found in _DATE.finditer(text) if (day := _day(found, order))]


def iso_day(year: str | int, month: str | int, day: str | int) -> str | None:
    try:
        text = date(int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
    return None if text in _PLACEHOLDERS else text


def _day(found: re.Match[str], order: Order) -> str | None:
    if found[1]:
        return iso_day(found[1], found[2], found[3])
    if found[4]:
        first, second = int(found[4]), int(found[6])
        if first > 12 or first == second or (second <= 12 and (found[5] == "." or order == "day_first")):
            return iso_day(found[7], second, first)
        return iso_day(found[7], first, second) if second > 12 or order == "month_first" else None
    day, name, year = (found[8], found[9], found[10]) if found[8] else (found[12], found[11], found[13])
    return iso_day(year, _MONTHS.get(name.lower(), 0), day)
