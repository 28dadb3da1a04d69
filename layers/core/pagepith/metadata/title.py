"""The headline: the visible heading that the page's own titles agree with."""

import re
from typing import NamedTuple

from pagepith.metadata.head import Head
from pagepith.metadata.schema import Schema, tidy
from pagepith.page.model import Page

_SEPARATOR = re.compile(r"(\s+[-–—·•»«/~>]+\s+|\s*(?:[|｜]|::)+\s*|(?<=[^\x00-\x7f])[_-]+(?=[^\x00-\x7f]))")
_TOKEN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_MAX_TITLE = 300
_MAX_HEADINGS = 12
_AGREEMENT = 0.5
_NEAR_BLOCKS = 40


class Title(NamedTuple):
    text: str | None
    block: int | None = None
    """Where it stands on the page, if it does."""


class _Heading(NamedTuple):
    text: str
    block: int
    top_level: bool


def find_title(page: Page, head: Head, schema: Schema, kept: range, site_names: list[str]) -> Title:
    sites = {_key(name) for name in site_names if name}
    stated = [
        schema.text(schema.works, "headline"),
        head.meta.get("og:title"),
        head.meta.get("twitter:title"),
        head.meta.get("citation_title") or head.meta.get("dc.title"),
        head.title,
    ]
    whole = [tidy(title)[:_MAX_TITLE] for title in stated if title]
    titles = [title for title in (_without_site(title, sites) for title in whole) if title]
    title_tokens = [_tokens(title) for title in dict.fromkeys(titles)]
    headings = [heading for heading in _headings(page, kept) if _key(heading.text) not in sites]

    def merit(heading: _Heading) -> float:
        own = _tokens(heading.text)
        agreement = max(
            (2 * len(own & other) / (len(own) + len(other) or 1) for other in title_tokens), default=0
        )
        near = kept.start - _NEAR_BLOCKS <= heading.block <= kept.start + _NEAR_BLOCKS
        if heading.top_level:
            return agreement + 0.3 + 0.3 * near
        return agreement if agreement > 0.8 else 0

    best = max(headings, key=merit, default=None)
    if best and (merit(best) > _AGREEMENT or not titles):
        return Title(best.text, best.block)
    return Title(next(iter(titles or whole), None) or None)


def site_in_title(title: str, headline: str | None) -> str | None:
    """What a `title` element adds after the headline."""
    parts = _SEPARATOR.split(title[:_MAX_TITLE])
    return parts[-1] or None if headline and len(parts) > 1 and parts[-1] not in headline else None


def _headings(page: Page, kept: range) -> list[_Heading]:
    found: dict[bool, list[_Heading]] = {True: [], False: []}
    for container in page.containers:
        if container.tag in ("h1", "h2", "h3") and 0 < container.hi - container.lo <= 3:
            top_level = container.tag == "h1"
            relevant = top_level or container.lo >= kept.start - _NEAR_BLOCKS
            if relevant and len(found[top_level]) < _MAX_HEADINGS:
                text = " ".join(block.text for block in page.blocks[container.lo : container.hi])
                if len(text) <= _MAX_TITLE:
                    found[top_level].append(_Heading(" ".join(text.split()), container.lo, top_level))
    return found[True] + found[False]


def _without_site(title: str, sites: set[str]) -> str:
    """Drops the site's name from either end, and keeps the headline's own dashes."""
    parts = _SEPARATOR.split(title)
    if len(parts) == 1:
        return "" if _key(title) in sites else title
    if _is_site(parts[-1], sites):
        parts = parts[:-2]
    elif _is_site(parts[0], sites):
        parts = parts[2:]
    elif len(parts[-1]) < len(title) / 2 and len(parts[-1].split()) <= 4 and not parts[-1][:1].islower():
        parts = parts[:-2]
    while len(parts) > 1 and parts[-2].strip() in "|｜_»::" and len(parts[-1]) < len("".join(parts[:-2])):
        parts = parts[:-2]
    return "".join(parts).strip()


def _is_site(part: str, sites: set[str]) -> bool:
    key = _key(part)
    return any(key == site or (len(site) > 3 and site in key and len(key) < len(site) + 14) for site in sites)


def _tokens(text: str) -> set[str]:
    return set(_TOKEN.findall(text.lower()))


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
