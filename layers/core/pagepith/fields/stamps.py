"""When a post was written, in the many forms that forums print."""

import re

from pagepith.fields.page_view import folded
from pagepith.lazy import regex

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
_FROM_DIGIT = (
    r"(?<![\d:])\d\d?:\d\d(?!\d)|(?<![\d.])\d{1,4}([-/.])\d\d?\1\d{2,4}(?![\d.])|\d\d?月\d\d?日"
    r"|\d ?[^\W\d]{1,10}\.? ago\b|\d [^\W\d]{1,10} (?:fa|geleden|temu|назад)\b"
    r"|\d ?(?:秒|分钟|分鐘|分|小时|小時|時間|天|日|周|个月|ヶ月|年)前"
    rf"|(?<!\d)\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH}\b"
    r"|(?<!\d)\d\d?\.? (?:de )?[^\W\d]{3,12}\.?,? (?:de )?(?:19|20)\d\d(?!\d)"
)
_FROM_WORD = (
    r"(?:vor|il y a|hace|há) (?:\d|un|ein)|(?:today|yesterday|heute|gestern|вчера|сегодня)\b"
    rf"|an? (?:hour|day|week|month|year) ago|{_MONTH}\.? \d\d?(?!\d)"
)
_STAMP = regex(rf"(?=\d)(?:{_FROM_DIGIT})|\b(?:{_FROM_WORD})|昨天")
_HAS_DIGIT_OR_DAY = regex(r"\d|day|ago|heute|gestern|вчера|сегодня|昨天|vor |il y a|hace|há")
ANOTHER_DAY = regex(
    r"join|since|regist|\bseit\b|edit|updat|modifi|bearbeit|geändert|last|inscri|зарег|регистр|注册|编辑",
    re.IGNORECASE,
)
"""When the writer joined, or the post was changed."""


def stamp_start(text: str) -> int | None:
    """The first search is several times quicker, and rules out most lines."""
    found = _STAMP.search(text) if _HAS_DIGIT_OR_DAY.search(text := folded(text)) else None
    return found.start() if found else None


def has_stamp(text: str) -> bool:
    return stamp_start(text) is not None
