"""When a post was written, in the many forms that forums print."""

import re

_AGO = (
    r"\d ?[^\W\d]{1,10}\.? ago\b|\b(?:vor|il y a|hace|há) (?:\d|un|ein)|\d [^\W\d]{1,10} (?:fa|geleden|temu"
    r"|назад)\b|\d ?(?:秒|分钟|分鐘|分|小时|小時|時間|天|日|周|个月|ヶ月|年)前|\b(?:today|yesterday|heute"
    r"|gestern|вчера|сегодня)\b|昨天|\ban? (?:hour|day|week|month|year) ago"
)
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
STAMP = re.compile(
    rf"(?<![\d:])\d\d?:\d\d(?!\d)|(?<![\d.])\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}(?![\d.])|\d\d?月\d\d?日|{_AGO}"
    rf"|\b{_MONTH}\.? \d\d?(?!\d)|(?<!\d)\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH}\b"
    r"|(?<!\d)\d\d?\.? (?:de )?[^\W\d]{3,12}\.?,? (?:de )?(?:19|20)\d\d(?!\d)",
    re.IGNORECASE,
)
_HAS_DIGIT_OR_DAY = re.compile(
    r"\d|day|ago|heute|gestern|вчера|сегодня|昨天|vor |il y a|hace|há", re.IGNORECASE
)
ANOTHER_DAY = re.compile(
    r"join|since|regist|\bseit\b|edit|updat|modifi|bearbeit|geändert|last|inscri|зарег|регистр|注册|编辑",
    re.IGNORECASE,
)
"""When the writer joined, or the post was changed."""


def has_stamp(text: str) -> bool:
    """The first search is several times quicker, and rules out most lines."""
    return bool(_HAS_DIGIT_OR_DAY.search(text) and STAMP.search(text))
