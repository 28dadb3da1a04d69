"""Tells people's names from the words, addresses and buttons that stand beside them."""

import re

from pagepith.lazy import regex
from pagepith.source.tags import names as word_set

LEAD_IN = regex(
    r"(?:\bby|\bauthors?(?:\(s\))?|\bautor(?:in|a|e|en|zy)?|\bauteure?s?|\bthread starter|\bposter|\bwriter"
    r"|^(?:text|words|story|reporter)|\b(?:von|par|por|door|di|av|af|oleh|penulis|yazar|автор|текст|بقلم)"
    r"|作者|记者|記者|撰文|著者|文)[ :：/／|]*$",
    re.IGNORECASE,
)
"""At the end of what stands before a name."""
OTHER_CREDIT = regex(
    r"(?:review|check|verifi|photo|foto|image|picture|illustrat|power|sponsor|design|translat|(?<!and )edit"
    r"|updat|modifi|sort|filter|approv|cit|theme|host)\w{0,12}[ :]{1,4}(?:by|von|par|por|door)\W*$"
    r"|(?:photo|foto|image|credit|source|quelle|bild|reviewer|编辑|来源|责编|摄影?)s?[ :：]*$",
    re.IGNORECASE,
)
"""Likewise, where the name is not the writer's."""
JOINER = regex(r"[,;、，]? ?(?:and|&|und|et|y|e|en|og|och|i|и|ve|dan|with)?")
BOUNDARY = regex(
    r"([|｜·•●⋅/／()\[\]（）【】:：,，;、]| [-–—] |^[-–—] ?|—"
    r"|(?<![^ ])(?:[Bb][Yy]|and|AND|&|und|et|y|и|och|og|with|on|On|in|am|at|for|from"
    r"|[Uu]pdated|[Pp]ublished|[Pp]osted|Last|[Rr]eviewed|[Ww]ritten|[Ee]dited|https?:\S*|www\.\S*|@\S*"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? \d\S*"
    r"|\d[\d./:-]*+(?:[年月日]\S*)?)(?![^ ,:])"
    r"|^(?:[Vv]on|VON|[Pp]ar|[Pp]or|[Dd]oor|di|[Aa]v|[Aa]f|[Oo]leh|Author|بقلم) |[记記]者|作者)"
)
CREDENTIAL = regex(r"(?:Ph\.? ?D|[JS]r|[A-Z]\.?[A-Z][A-Z.-]{0,5}|[MB]Sc|Esq|PsyD|PharmD)\.?")

_ADDRESS = regex(r"(?<![^ (<])[(<]?(?:https?://|www\.|[\w.+-]{1,64}@\w)\S*")
_AFTER_STATED = regex(r" [-–—|/] | ?[|(（]")
_STATED_LEAD_IN = regex(r"^(?:(?:\w+ )?by|von|par|por|door|(?:authors?|autor|автор|作者) ?[:：])[ :]+", re.I)
_BETWEEN = regex(r" ?[,;、，] ?(?:and )?| (?:and|&|und|et|y) ")
_NOT_A_NAME = regex(
    r"[^@{}<>=]*+[@{}<>=]|[\W\d]*+$|(?:admin(?:istrator)?|webmaster|unknown|undefined|null|none|user|guest"
    r"|(?:about the |topic |no )?authors?)$",
    re.IGNORECASE,
)
_ROLES = word_set(
    "editor writer reporter correspondent contributor manager director founder ceo specialist senior expert "
    "analyst columnist journalist producer professor president officer head chief engineer consultant co- "
    "founder redakteur redakteurin journaliste"
)
_INTERFACE = word_set(
    "full my email e-mail mail follow following share subscribe print save comment comments reply tweet "
    "twitter facebook linkedin instagram whatsapp pinterest mastodon bluesky rss website bio profile "
    "contact more view read all posts articles about author authors by log login sign register home menu "
    "search next previous updated published posted written reviewed min mins minutes ago advertisement "
    "listen copy link message monday tuesday wednesday thursday friday saturday sunday member joined tags "
    "category"
)
_PARTICLES = word_set(
    "the de van von der den la del della da das di bin binti al el le du dos ter ten zu of af"
)
_MAX_WORDS, _MAX_NAME, _MAX_STATED = 5, 60, 1000


def stated_names(given: str) -> list[str]:
    """Several, if each part is a full one: `Doe, Jane` and `Jane Doe, PhD` stay whole."""
    given = _STATED_LEAD_IN.sub("", given[:_MAX_STATED])
    if "@" in given or "//" in given or "www." in given:
        given = _ADDRESS.sub("", given)
    given = next(filter(None, (part.strip(" ,;:-–—)") for part in _AFTER_STATED.split(given))), "")
    first, *others = _BETWEEN.split(given)
    wanted = [part for part in others if part and not is_role(part) and not _is_interface(part)]
    names = [first]
    for part in wanted:
        if CREDENTIAL.fullmatch(part):
            names[-1] += f", {part}"
        else:
            names.append(part)
    if len(wanted) == len(others) and not all(" " in name or not name.isascii() for name in names):
        names = [given]
    return [name for name in names if len(name) < _MAX_NAME + 20 and not _NOT_A_NAME.match(name)]


def is_role(text: str) -> bool:
    return not _ROLES.isdisjoint(text.lower().split())


def shape_of(text: str) -> str | None:
    """What kind of name a text may be, if any."""
    words = text.split()
    if not 1 < len(text) <= _MAX_NAME or len(words) > _MAX_WORDS or not text[0].isalnum():
        return None
    if text[0].islower() and len(words) > 2 and words[0] not in _PARTICLES:
        return None
    lower = text.lower().split()
    if not _INTERFACE.isdisjoint(lower) and (len(words) < 2 or _is_interface(text)):
        return None
    if _PARTICLES.issuperset(lower) or text[-1] in "?!" or _NOT_A_NAME.match(text):
        return None
    if not text[0].islower() and not text[0].isupper():
        if text[0].isdigit():
            return "handle" if len(words) == 1 else None
        return f"uncased{min(len(words), 2)}" if len(text) <= 4 or len(words) > 1 else "uncased_long"
    if len(words) == 1:
        return "word" if text.istitle() and text.isalpha() else "handle"
    if all(word[0].isupper() or word in _PARTICLES or word[:2] in ("d'", "d’") for word in words):
        return f"words{min(len(words), 4)}"
    return "lower_case" if len(words) == 2 and text.islower() else None


def _is_interface(text: str) -> bool:
    """`Email` and `Follow Ann Lee` are, but `Ann Read` is not."""
    words = text.lower().split()
    return words[0] in _INTERFACE or sum(word in _INTERFACE for word in words) > 1
