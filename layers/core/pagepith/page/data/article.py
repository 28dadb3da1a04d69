"""Finds the page's own article among its data, and puts it in the tree, where the page's script would."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any, Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagepith.errors import TooComplexError
from pagepith.lazy import regex
from pagepith.page._core import Container, Table, read_table
from pagepith.page.data.islands import parse_json, read_islands
from pagepith.page.data.rich_text import (
    JSON_START,
    OTHER_KEY,
    HtmlWriter,
    holds_paragraphs,
    is_prose,
    text_of_html,
)
from pagepith.source.guard import check_markup

_MOST_VALUES = 200_000
_MOST_CANDIDATES = 500
_MOST_BODIES_READ = 3
_MOST_BODY_BLOCKS = 50_000
_LEAST_BODY_BYTES = 300
_LEAST_LEAD = 2
_LEAST_SHARED_WORDS = 0.8
_LEAST_TITLE = 4
_LONGEST_TITLE = 300
# Two blocks that begin with this many of the same letters are one paragraph, perhaps cut short.
_OPENING = 40
_MOST_HEADER_BLOCKS = 5
_CONTAINERS_ASKED = 2000

_BODY_KEY = regex(r"body|content|html|markdown|text$|blocks|paragraphs|sections|slices|^mdx?$", re.IGNORECASE)
_TITLE_KEYS = ("title", "headline", "headlines", "post_title", "metaTitle", "name")
_IDENTITY_KEYS = ("slug", "url", "path", "_path", "uri", "permalink")
_METADATA_KEYS = ("frontmatter", "frontMatter", "meta", "metadata")
_SLOT_NAME = regex(r"body|content|article|post|entry|story|prose|markdown", re.IGNORECASE)
_NOT_SLOT_NAME = regex(r"\bads?\b|comment|related|share|modal|footer|nav", re.IGNORECASE)
_TITLE_WORD = regex(r"\b\w{4,20}+\b")
_NOT_WORD = regex(r"\W+")
_TITLE_SEPARATOR = regex(r" [-|–—·•»:]+ ")

Owner = Literal["this page", "another page", "unknown"]


class _Candidate(NamedTuple):
    value: Any
    owner: Owner
    title: str


class _Body(NamedTuple):
    candidate: _Candidate
    html: str
    text: str


class _PageNames(NamedTuple):
    titles: set[str]
    slug: str
    title_words: set[str]


def add_article(
    table: Table, scripts: list[LexborNode], title: str, url: str | None, shown_prose: int
) -> list[LexborNode] | None:
    """Returns the page's own elements that the article repeats, or None if no article was added.

    `shown_prose` is the table's `prose_size`.
    """
    islands = list(read_islands(scripts))
    if not islands:
        return None
    headline = next((each for each in table.containers_tagged(["h1"]) if each.lo < each.hi), None)
    titles = [title, *_TITLE_SEPARATOR.split(title[:_LONGEST_TITLE])[:1]]
    titles += [table.blocks[headline.lo].text] if headline else []
    page = _PageNames(
        {each for each in map(_letters, titles) if len(each) >= _LEAST_TITLE},
        _slug(url or ""),
        set(_TITLE_WORD.findall(titles[-1][:_LONGEST_TITLE].lower())),
    )
    shown = {_letters(text)[:_OPENING]: block for block, text in enumerate(table.texts())}
    for candidate, html in _likely_bodies(islands, page, headline is not None):
        if (body := _read(html)) is None:
            continue
        texts = [text for text in body.texts() if len(text) >= _OPENING]
        repeated = [shown[opening] for text in texts if (opening := _letters(text)[:_OPENING]) in shown]
        old = sum(len(table.blocks[block].text.encode()) for block in repeated)
        new = sum(len(text.encode()) for text in texts) - old
        if new >= max(_LEAST_BODY_BYTES, shown_prose, old) and body.prose_size(new) >= new / 2:
            if headline is None and candidate.title and not body.containers_tagged(["h1"]):
                html = f"<h1>{escape(candidate.title)}</h1>{html}"
            _insert(table, headline, html.encode(errors="replace").decode())
            holders = (table.containers[table.blocks[block].container] for block in repeated)
            return [each.node for each in holders if each.tag == "p" and each.hi - each.lo == 1]
    return None


def _likely_bodies(islands: list[Any], page: _PageNames, has_headline: bool) -> list[tuple[_Candidate, str]]:
    """The longest first. Where the data does not say whose a body is, it must be much the longest,
    and have words of the page's title.
    """
    writer = HtmlWriter()
    bodies: dict[str, _Body] = {}
    candidates = [
        each for each in _candidates(islands, page) if each.owner != "another page" or not has_headline
    ]
    for candidate in sorted(candidates, key=lambda each: each.owner != "this page")[:_MOST_CANDIDATES]:
        html = writer.write(candidate.value)
        if (
            not writer.is_spent
            and len((text := text_of_html(html)).encode(errors="replace")) >= _LEAST_BODY_BYTES
        ):
            bodies.setdefault(html, _Body(candidate, html, text))
    by_length = sorted(bodies.values(), key=lambda body: -len(body.text))
    likely = [body for body in by_length if body.candidate.owner == "this page"][:_MOST_BODIES_READ]
    if by_length and by_length[0].candidate.owner != "this page":
        longest, *others = by_length
        words = set(longest.text.split())
        rival = next((each.text for each in others if not _is_made_of(each.text, words)), "")
        if len(longest.text) > _LEAST_LEAD * len(rival) and _is_about(longest.text, page.title_words):
            likely.insert(0, longest)
    return [(body.candidate, body.html) for body in likely]


def _is_about(text: str, title_words: set[str]) -> bool:
    """A title of one word, or in an unspaced script, says nothing either way."""
    text = text.lower()
    return len(title_words) < 2 or 2 * sum(word in text for word in title_words) >= len(title_words)


def _is_made_of(text: str, words: set[str]) -> bool:
    """Data often has a body twice, in two forms, or both whole and in parts."""
    own = set(text.split())
    return len(own & words) >= _LEAST_SHARED_WORDS * len(own)


def _candidates(islands: list[Any], page: _PageNames) -> Iterator[_Candidate]:
    """Long texts, lists of paragraphs, and whatever stands under a body's key."""
    pending = [_Candidate(island, "unknown", "") for island in islands]
    seen: set[int] = set()
    while pending and len(seen) < _MOST_VALUES:
        candidate = value, owner, title = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, str):
            if JSON_START.match(value):
                islands.append(inner := parse_json(value))  # kept alive, since `seen` holds addresses
                pending.append(_Candidate(inner, owner, title))
            if is_prose(value):
                yield candidate
        elif isinstance(value, list):
            if holds_paragraphs(value):
                yield candidate
            else:
                pending += (_Candidate(each, owner, title) for each in value if _may_hold_body(each))
        elif isinstance(value, dict) and "sku" not in value:
            owner, title = _owner_of(value, page) or (owner, title)
            for key, inner in value.items():
                if _may_hold_body(inner) and not OTHER_KEY.search(key):
                    if _BODY_KEY.search(key) and not _is_record(inner):
                        yield _Candidate(inner, owner, title)
                        if owner == "this page":
                            continue
                    pending.append(_Candidate(inner, owner, title))


def _may_hold_body(value: Any) -> bool:
    return len(value) >= _LEAST_BODY_BYTES // 3 if isinstance(value, str) else isinstance(value, dict | list)


def _owner_of(record: dict[str, Any], page: _PageNames) -> tuple[Owner, str] | None:
    """A title alone may be a section's, so only a record with an address too is another page's."""
    if not (title := _title_of(record)):
        return None
    slugs = _slugs_of(record)
    if _letters(title) in page.titles or page.slug in slugs:
        return "this page", title
    return ("another page", title) if slugs else None


def _is_record(value: Any) -> bool:
    """Whether it is a whole article or a list of them, and so no body."""
    if isinstance(value, dict):
        return bool(_title_of(value))
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict) and "slug" in value[0]


def _title_of(record: dict[str, Any]) -> str:
    for holder in (record, *map(record.get, _METADATA_KEYS)):
        for title in map(holder.get, _TITLE_KEYS) if isinstance(holder, dict) else ():
            title = title.get("rendered", title.get("basic")) if isinstance(title, dict) else title
            if isinstance(title, str) and title:
                return title[:_LONGEST_TITLE]
    return ""


def _slugs_of(record: dict[str, Any]) -> set[str]:
    addresses = (record.get(key) for key in _IDENTITY_KEYS)
    addresses = (each.get("current") if isinstance(each, dict) else each for each in addresses)
    return {_slug(each[:2000]) for each in addresses if isinstance(each, str)} - {""}


def _slug(address: str) -> str:
    return address.partition("#")[0].partition("?")[0].rstrip("/").rpartition("/")[2].lower()


def _letters(text: str) -> str:
    return _NOT_WORD.sub("", text[:_LONGEST_TITLE].lower())


def _read(html: str) -> Table | None:
    data = html.encode(errors="replace")
    try:
        check_markup(data)
        return read_table(LexborHTMLParser(data), (), _MOST_BODY_BLOCKS)
    except TooComplexError:
        return None


def _insert(table: Table, headline: Container | None, html: str) -> None:
    """Into the empty element that waits for it, or else after the headline's header, or else at the end."""
    tree = table.tree
    article = tree.create_node("article")
    if headline and (slot := _empty_slot(table, headline)):
        slot.node.insert_child(article)
        placed = slot.node.last_child
    elif headline:
        while headline.parent > 0 and _is_header(table.containers[headline.parent]):
            headline = table.containers[headline.parent]
        headline.node.insert_after(article)
        placed = headline.node.next
    else:
        host = next(iter(table.containers_tagged(["main"])), table.containers[0]).node
        host.insert_child(article)
        placed = host.last_child
    if placed is not None:
        placed.inner_html = html


def _is_header(container: Container) -> bool:
    return container.hi - container.lo <= _MOST_HEADER_BLOCKS and container.tag not in ("main", "article")


def _empty_slot(table: Table, headline: Container) -> Container | None:
    for container in table.containers[headline.index : headline.index + _CONTAINERS_ASKED]:
        if container.lo > headline.hi + _MOST_HEADER_BLOCKS:
            break
        if container.lo == container.hi and container.tag in ("div", "section", "article"):
            name = f"{container.tag} {container.attrs.get('class')} {container.attrs.get('id')}"
            if _SLOT_NAME.search(name) and not _NOT_SLOT_NAME.search(name):
                return container
    return None
