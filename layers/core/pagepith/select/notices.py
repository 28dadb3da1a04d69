"""Pages with nothing to read, such as a parked domain's, and teasers whose text is behind a paywall."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pagepith.arrays import Mask
from pagepith.page.model import Page
from pagepith.scoring.layout import Layout

NOTICES = (
    *("directory_index", "default_page", "parked_domain", "account_suspended", "database_error"),
    *("maintenance", "region_blocked", "coming_soon", "no_results", "consent_wall", "redirect"),
)
TITLE_SEPARATOR = re.compile(r"(?<!\s)\s++[-|–—·•»:]++\s++|: ")

_DOMAIN = re.compile(r"(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,12}\b")
_QUOTED = re.compile(r"[\"“„«「][^\"“”„«»「」]{12,300}[\"”“»」]")
_NOT_WORD = re.compile(r"[\W_]+")
_REFRESH = re.compile(r"\s*+(\d{1,9})?[\d.]*+\s*+[;,]\s*+\S")
_LONGEST_GAP, _LONGEST_HEADLINE, _LONGEST_BLOCK = 45, 100, 700
_LONGEST_NOTICE = 700
_FIRST_BLOCKS, _BLOCKS_OF_BARE_PAGE, _MOST_WORDS_IF_BARE = 6, 40, 25
_LEAST_STORY_WORDS, _LONGEST_DELAY = 40, 30
_BLOCKS_AFTER_TEASER, _LONGEST_PROMPT, _LONGEST_UNMARKED_TEASER = 8, 60, 120

Phrase = tuple[str, ...]
"""Its parts, with a few words allowed between each two."""


class _Wording(NamedTuple):
    most_words: int
    titles: tuple[str, ...]
    headlines: list[Phrase]
    sentences: list[Phrase]


def find_notice(page: Page, layout: Layout | None, keep: Mask) -> str | None:
    """One of NOTICES, or `login_wall`, or None for an ordinary page."""
    # Where a page has nothing else, the scorer may keep its menu.
    words = float((layout.words * (1 - layout.share_in("link"))) @ keep) if layout else 0
    title = page.head.title[: 3 * _LONGEST_HEADLINE].lower()
    if "/" in title and title.startswith(_wordings()["directory_index"].titles):
        return "directory_index"
    if words > _LONGEST_NOTICE:
        return None
    if words <= _wordings()["redirect"].most_words and _refreshes_elsewhere(page):
        return "redirect"
    if layout is None:
        return None
    if not _is_story(page, layout, keep, words) and (notice := _notice_in(page, layout, keep, title, words)):
        return notice
    return "login_wall" if _is_teaser(page, layout, keep, words) else None


def without_quotations(text: str) -> str:
    return _QUOTED.sub(" ", text)


def _notice_in(page: Page, layout: Layout, keep: Mask, title: str, words: float) -> str | None:
    is_text = layout.share_in("link") < 1
    kept = np.flatnonzero(keep & is_text)
    # The scorer may keep next to nothing of such a page.
    is_bare = words <= _MOST_WORDS_IF_BARE
    shown = np.flatnonzero(is_text)[:_BLOCKS_OF_BARE_PAGE] if is_bare else kept[:_FIRST_BLOCKS]
    headings = [page.blocks[block].text for block in {layout.headline, *kept[:1].tolist()}]
    lines = (*TITLE_SEPARATOR.split(title), *headings)
    headlines = [_plain(line).strip() for line in lines if len(line) < _LONGEST_HEADLINE]
    texts = (without_quotations(page.blocks[block].text[:_LONGEST_BLOCK]) for block in shown.tolist())
    opening = "\n".join(map(_plain, texts))
    # A notice comes to its point at once. Further on, such words are what a text is about.
    opening = opening if is_bare else opening[:_LONGEST_BLOCK]
    for name in NOTICES:
        wording = _wordings()[name]
        if words > wording.most_words:
            continue
        is_named = any(_is_whole(phrase, line) for line in headlines for phrase in wording.headlines)
        is_found = is_named or _has_any(wording.sentences, opening)
        if is_found and (name != "consent_wall" or _is_about_consent(layout, keep, is_named)):
            return name
    return None


def _is_story(page: Page, layout: Layout, keep: Mask, words: float) -> bool:
    """An article about such pages may use their very words, but it has a date or a byline."""
    if words < _LEAST_STORY_WORDS:
        return False
    is_dated = "article:published_time" in page.head.meta or layout.share_in("time").any()
    is_article = any(name.lower().endswith(("article", "posting", "question")) for name in layout.schema)
    return bool(is_dated or is_article or layout.is_named("byline")[layout.headline :][:_FIRST_BLOCKS].any())


def _is_about_consent(layout: Layout, keep: Mask, is_named: bool) -> bool:
    in_box = layout.lies_in("consent", "dialog", after=-1)
    about = layout.has_phrase("consent") | layout.has_phrase("legal") | layout.lies_in("consent", after=-1)
    text = layout.words * (layout.share_in("link") < 0.5)
    if in_box.any() and text @ (keep & ~about & ~in_box) >= _LEAST_STORY_WORDS:
        return False  # a banner over a page
    has_choice = (layout.share_in("control") > 0.5).any() or is_named
    return bool(
        has_choice and (text @ (about & keep) > 0.5 * (text @ keep) or text @ about > 0.7 * text.sum())
    )


def _is_teaser(page: Page, layout: Layout, keep: Mask, words: float) -> bool:
    """Many pages that are marked as paid have all of their text, so the text must be short too."""
    wording = _wordings()["login_wall"]
    paragraphs = np.flatnonzero(keep & (layout.blocks["prose"] > 0.3))
    if words > wording.most_words or not len(paragraphs):
        return False
    end = int(paragraphs[-1])
    near = range(max(end - 1, int(paragraphs[0])), min(end + _BLOCKS_AFTER_TEASER + 1, len(keep)))
    prompts = (page.blocks[block].text for block in near if layout.words[block] <= _LONGEST_PROMPT)
    if _has_any(wording.sentences, "\n".join(_plain(without_quotations(text)) for text in prompts)):
        return True
    paid = [item for item in page.head.json_ld if str(item.get("isAccessibleForFree")).lower() == "false"]
    stated = [int(count) for item in paid if (count := str(item.get("wordCount"))[:9]).isdecimal()]
    is_cut = page.blocks[end].text.rstrip("]) ").endswith(("…", "..."))
    is_short = words <= _LONGEST_UNMARKED_TEASER and not _has_paid_part(page, paid, end)
    return bool(paid) and (is_cut or is_short or max(stated, default=0) > 2 * words)


def _has_paid_part(page: Page, paid: list[dict[str, Any]], block: int) -> bool:
    """Whether the block lies in the element that JSON-LD names, by its class, as the part for subscribers."""
    parts = (item.get("hasPart") for item in paid)
    listed = (each for part in parts for each in (part if isinstance(part, list) else [part]))
    names = {str(each.get("cssSelector")).strip(". ") for each in listed if isinstance(each, dict)}
    index = page.blocks[block].container
    while names and index > 0:
        if not names.isdisjoint(page.containers[index].attrs.get("class", "").split()):
            return True
        index = page.containers[index].parent
    return False


def _refreshes_elsewhere(page: Page) -> bool:
    found = _REFRESH.match(page.head.meta.get("refresh", ""))
    return found is not None and int(found[1] or 0) <= _LONGEST_DELAY


def _plain(text: str) -> str:
    return f" {_NOT_WORD.sub(' ', _DOMAIN.sub(' ', text.lower())).strip()} "


def _is_whole(phrase: Phrase, line: str) -> bool:
    if len(phrase) == 1:
        return line == phrase[0]
    return line.startswith(phrase[0]) and line.endswith(phrase[-1]) and _has(phrase, line)


def _has_any(phrases: Iterable[Phrase], text: str) -> bool:
    return any(phrase[0] in text and _has(phrase, text) for phrase in phrases)


def _has(phrase: Phrase, text: str) -> bool:
    first, *rest = phrase
    start = text.find(first)
    while start >= 0:
        # Scripts without spaces have no word boundary to look for.
        at = start + len(first) if not start or not first.isascii() or text[start - 1] == " " else -1
        for part in rest:
            found = text.find(part, at, at + _LONGEST_GAP + len(part)) if at >= 0 else -1
            at = found + len(part) if found >= 0 and "\n" not in text[at:found] else -1
        if at >= 0:
            return True
        start = text.find(first, start + 1)
    return False


@cache
def _wordings() -> dict[str, _Wording]:
    def listed(text: str) -> list[str]:
        return [each for each in text.replace("\n", "|").split("|") if each]

    def phrases(text: str) -> list[Phrase]:
        return [tuple(part.strip() for part in each.split("*")) for each in listed(text)]

    document = tomllib.loads((Path(__file__).parent / "data" / "notices.toml").read_text(encoding="utf-8"))
    return {
        name: _Wording(
            table["most_words"],
            tuple(listed(table.get("titles", ""))),
            phrases(table.get("headlines", "")),
            phrases(table["sentences"]),
        )
        for name, table in document.items()
    }
