"""The headline: the visible heading that the page's own titles agree with."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pagepith.metadata.byline import within_article
from pagepith.metadata.model import WRITTEN_TYPES
from pagepith.metadata.schema import Schema, one_line
from pagepith.options import PageType
from pagepith.page.head import Head
from pagepith.page.model import CONTROL, LINK, Block, Container, Page

_SEPARATOR = re.compile(
    r"(\s+[-–—·•»«/~>]{1,2}\s+|\s*(?:[|｜]|::)+\s*|(?<=[^\x00-\x7f])[_-]+(?=[^\x00-\x7f]))"
)
_TOKEN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_WORD = re.compile(r"[^\W_]+")
_LEAD_END = re.compile(r"\s[-–—·|]\s|:\s")
_HOME_PAGE = re.compile(r"/|https?://[^/]+/?")
_MAX_TITLE = 300
_MAX_HEADINGS = 12
# How far a heading's words must agree with a stated title: an h1, one on a page that sells, a lower one.
_AGREEMENT, _SLOGAN_AGREEMENT, _SUBHEADING_AGREEMENT = 0.2, 0.6, 0.8
_H1_CREDIT = 0.15
_NEAR_BLOCKS = 40


class Title(NamedTuple):
    text: str | None
    block: int | None = None
    """Where it stands on the page, if it does."""


class _Heading(NamedTuple):
    text: str
    key: str
    block: int
    top_level: bool
    in_article: bool


def find_title(
    page: Page, head: Head, schema: Schema, kept: range, site_names: list[str], page_type: PageType
) -> Title:
    sites = {_key(name) for name in site_names if name}
    stated = [
        schema.text(schema.works, "headline"),
        head.meta.get("og:title"),
        head.meta.get("twitter:title"),
        head.meta.get("citation_title") or head.meta.get("dc.title"),
        head.title,
    ]
    whole = [one_line(title)[:_MAX_TITLE] for title in stated if title]
    titles = [title for title in (_without_site(title, sites) for title in whole) if title]
    if titles and (suffix := site_in_title(head.title, titles[0])):
        sites.add(_key(suffix))
    headings = [heading for heading in _headings(page, kept) if heading.key not in sites]
    title_tokens = [_tokens(title) for title in titles]
    leads = {_key(_LEAD_END.split(title)[0]) for title in set(titles)}

    def agreement(heading: _Heading) -> float:
        return 1 if heading.key in leads else max(_overlaps(_tokens(heading.text), title_tokens), default=0)

    def merit(heading: _Heading) -> float:
        agreed = agreement(heading)
        if heading.top_level:
            return agreed + _H1_CREDIT * (1 + (abs(heading.block - kept.start) <= _NEAR_BLOCKS))
        return agreed if agreed >= _SUBHEADING_AGREEMENT else 0

    best = max(headings, key=merit, default=None)
    # Of the stated titles, the one most like the others and the heading is least likely to be a site's motto.
    voices = [*title_tokens, _tokens(best.text)] if best else title_tokens
    support = {title: sum(_overlaps(own, voices)) for title, own in zip(titles, title_tokens, strict=True)}
    central = max(support, key=support.__getitem__, default=next(iter(whole), None))
    if best is None or (central and not merit(best)):
        return Title(central or None)
    # A heading that the titles know nothing of is a slogan, unless it opens a piece of writing.
    alone = sum(heading.top_level for heading in headings) == 1
    needed = _SLOGAN_AGREEMENT if page_type in ("service", "listing") else _AGREEMENT
    if not titles or agreement(best) >= needed or (alone and (best.in_article or page_type in WRITTEN_TYPES)):
        return Title(best.text, best.block)
    return Title(central, best.block)


def site_in_title(title: str, headline: str | None) -> str | None:
    """What a `title` element adds after the headline."""
    parts = _SEPARATOR.split(title[:_MAX_TITLE])
    return parts[-1] or None if headline and len(parts) > 1 and parts[-1] not in headline else None


def _headings(page: Page, kept: range) -> list[_Heading]:
    found: dict[bool, list[_Heading]] = {True: [], False: []}
    for container in page.table.containers_tagged(("h1", "h2", "h3")):
        if 0 < container.hi - container.lo <= 3:
            top_level = container.tag == "h1"
            relevant = top_level or container.lo >= kept.start - _NEAR_BLOCKS
            if relevant and len(found[top_level]) < _MAX_HEADINGS:
                blocks = page.blocks[container.lo : container.hi]
                text = " ".join(map(_without_buttons, blocks))
                if len(text) <= _MAX_TITLE and not _is_logo(container, blocks):
                    in_article = top_level and within_article(page, container)
                    found[top_level].append(
                        _Heading(" ".join(text.split()), _key(text), container.lo, top_level, in_article)
                    )
    return found[True] + found[False]


def _without_buttons(block: Block) -> str:
    return (block.text_without(CONTROL) if block.styles & CONTROL else "") or block.text


def _is_logo(heading: Container, blocks: Sequence[Block]) -> bool:
    if not any(block.styles & LINK for block in blocks):
        return False
    link = heading.node.css_first("a[href]")
    return link is not None and _HOME_PAGE.fullmatch(link.attributes["href"] or "") is not None


def _without_site(title: str, sites: set[str]) -> str:
    """Drops the site's name from either end, and keeps the headline's own dashes."""
    parts = _SEPARATOR.split(title)
    if len(parts) == 1:
        return "" if _key(title) in sites else title
    last = parts[-1]
    short_name = len(last) < len(title) * 0.6 and len(last.split()) <= 4 and not last[:1].islower()
    if _is_site(parts[0], sites) and not _is_site(last, sites):
        parts = parts[2:]
    elif _is_site(last, sites) or _is_bar(parts[-2]) or short_name:
        parts = parts[:-2]
    while len(parts) > 1 and _is_bar(parts[-2]) and len(parts[-1]) <= len("".join(parts[:-2])):
        parts = parts[:-2]
    return "".join(parts).strip()


def _is_bar(separator: str) -> bool:
    """Headlines hold dashes, but seldom these."""
    return separator.strip()[0] in "|｜_»:"


def _is_site(part: str, sites: set[str]) -> bool:
    key = _key(part)
    return any(key == site or (len(site) > 3 and site in key and len(key) < len(site) + 14) for site in sites)


def _overlaps(own: set[str], others: list[set[str]]) -> list[float]:
    return [2 * len(own & other) / (len(own) + len(other) or 1) for other in others]


def _tokens(text: str) -> set[str]:
    return set((_WORD if text.isascii() else _TOKEN).findall(text.lower()))


def _key(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))
