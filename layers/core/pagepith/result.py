"""What an extraction returns. Each format is rendered, and the metadata sought, when first asked for.

Most of their code is imported then too, so a program that wants only text never loads it.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from pagepith.chunks.model import DEFAULT_CHUNK_SIZE, Chunk, Cutting
from pagepith.fields.page_view import MOST_BLOCKS_FOR_FIELDS, MOST_BLOCKS_FOR_POSTS, PageView
from pagepith.lazy import cached_property
from pagepith.options import Options
from pagepith.page.addresses import Addresses
from pagepith.page.model import Page
from pagepith.page.xpath import XPaths
from pagepith.render._core import Node, build_document, kept_containers, to_markdown, to_text
from pagepith.render.front_matter import front_matter
from pagepith.render.headline import with_headline
from pagepith.select.interstitials import INTERSTITIALS
from pagepith.select.selection import Selection

if TYPE_CHECKING:
    from pagepith.chunks.sections import Section
    from pagepith.fields.finder import Fields
    from pagepith.fields.model import Item, Post, Product
    from pagepith.fields.post_document import PostDocument
    from pagepith.metadata.read import Metadata
    from pagepith.record import ResultRecord

_ERROR_QUALITY = 0.1
_NOT_ATTRIBUTES = {"schema_version", "sections"}
_FRONT_MATTER = (
    "title", "authors", "date", "modified", "url", "site_name", "description", "language", "image", "tags",
)  # fmt: skip


Value = TypeVar("Value")


class _FromMetadata(Generic[Value]):
    """An attribute that is read from the page's metadata when it is first used."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: Result, owner: type | None = None) -> Value:
        if result is None:
            return self
        return result.__dict__.setdefault(self._name, getattr(result._metadata, self._name))


class Result:
    """A page's main content and metadata. It holds the parsed page; `to_record()` gives plain data."""

    http_status: int | None = None
    warc_record_id: str | None = None
    warc_date: str | None = None

    title = _FromMetadata[str | None]()
    date = _FromMetadata[str | None]()
    modified = _FromMetadata[str | None]()
    site_name = _FromMetadata[str | None]()
    description = _FromMetadata[str | None]()
    language = _FromMetadata[str | None]()
    canonical_url = _FromMetadata[str | None]()
    image = _FromMetadata[str | None]()
    tags = _FromMetadata[list[str]]()

    def __init__(self, page: Page, selection: Selection, options: Options, model_version: str | None) -> None:
        self._page, self._selection, self._options = page, selection, options
        self.json_ld = page.head.json_ld
        self.page_type = selection.page_type
        self.page_type_confidence = max(selection.page_types, default=0.0)
        self.quality_score = selection.quality or 0.0
        self.method = selection.method
        self.stages = list(selection.stages)
        self.correction_ids = list(selection.correction_ids)
        self.warnings = list(dict.fromkeys([*page.warnings, *selection.warnings]))
        self.model_version = model_version

    @cached_property
    def url(self) -> str | None:
        return self._page.url or self.canonical_url

    @cached_property
    def authors(self) -> list[str]:
        """A thread's author is whoever began it, and never a member who replied."""
        stated = self._metadata.authors
        if self._selection.posts_are_comments or not self._post_document:
            return stated
        first, *later = self._post_document.authors or [None]
        return [first] if first and first not in stated and not set(stated).isdisjoint(later) else stated

    @cached_property
    def author(self) -> str | None:
        return ("; " if "," in "".join(self.authors) else ", ").join(self.authors) or None

    @cached_property
    def content(self) -> str:
        """Plain text."""
        return to_text(self._page, self._selection.keep)

    @property
    def content_hash(self) -> str:
        """The SHA-256 of the content, in UTF-8."""
        return hashlib.sha256(self.content.encode(errors="replace")).hexdigest()

    @cached_property
    def markdown(self) -> str:
        """GitHub-flavoured Markdown."""
        body = to_markdown(self._nodes)
        if not self._options.front_matter:
            return body
        return f"{front_matter({name: getattr(self, name) for name in _FRONT_MATTER})}\n\n{body}"

    @cached_property
    def html(self) -> str:
        """An HTML fragment with no script, handler, style or unsafe address."""
        from pagepith.render.html import to_html

        return to_html(self._nodes)

    @cached_property
    def tei(self) -> str:
        """A TEI P5 document."""
        from pagepith.render.tei import Header, to_tei  # brings in an XML library

        return to_tei(self._nodes, Header(*(getattr(self, name) for name in Header._fields)))

    @cached_property
    def xpath(self) -> str | None:
        """The innermost element that holds all the content."""
        sources = kept_containers(self._page, self._selection.keep)
        return XPaths(self._page).holding(sources) if sources else None

    @property
    def product(self) -> Product | None:
        """What a product's page says of it."""
        return self._fields.product if self._fields else None

    @cached_property
    def posts(self) -> list[Post]:
        """A thread's posts or, with the option `comments`, the comments or reviews under a page."""
        from pagepith.fields.model import Post

        if self._post_document:
            return self._post_document.posts()
        is_unanswered = self.page_type == "forum" and len(self._page.blocks) <= MOST_BLOCKS_FOR_POSTS
        if is_unanswered and self.author and self.content:
            return [Post(self.author, None, self.date, self.content, to_markdown(self._body), self.url)]
        return []

    @property
    def items(self) -> list[Item]:
        """The entries of a collection or a listing."""
        return self._fields.items if self._fields else []

    def chunks(
        self,
        size: int = DEFAULT_CHUNK_SIZE,
        length: Callable[[str], int] = len,
        *,
        overlap: int = 0,
        links: bool = True,
    ) -> list[Chunk]:
        """Markdown pieces that follow the sections, each at most `size` long as `length` measures it.

        Within a section, each repeats up to `overlap` of the one before. `links=False` drops addresses.
        """
        from pagepith.chunks.packing import to_chunks

        cutting, sections = Cutting(size, length, overlap, links), self._sections_of(self._priced(self._body))
        return to_chunks(sections, cutting, self, XPaths(self._page).holding)

    def to_record(self) -> ResultRecord:
        """The result as a pydantic model, to store as JSON or send to another process."""
        from pagepith.chunks.sections import starts_in
        from pagepith.record import ResultRecord

        values = {name: getattr(self, name) for name in ResultRecord.model_fields.keys() - _NOT_ATTRIBUTES}
        return ResultRecord(**values, sections=starts_in(self.markdown, self._sections_of(self._nodes)))

    def __repr__(self) -> str:
        return (
            f"<Result {self.title!r}: {self.page_type}, quality {self.quality_score:.2f}, by {self.method}>"
        )

    @cached_property
    def _metadata(self) -> Metadata:
        from pagepith.metadata.read import read_metadata

        return read_metadata(self._page, self._selection)

    def _sections_of(self, nodes: list[Node]) -> list[Section]:
        from pagepith.chunks.sections import sections_of

        urls = self._post_document.urls if self._post_document else {}
        return sections_of(nodes, self._page, self.url, self.title, urls)

    @cached_property
    def _nodes(self) -> list[Node]:
        return self._priced(with_headline(self._body, self.title if self._options.headline else None))

    def _priced(self, nodes: list[Node]) -> list[Node]:
        opening = 1 if nodes and nodes[0].kind == "heading" and nodes[0].number == 1 else 0
        return [*nodes[:opening], *self._price, *nodes[opening:]] if self._price else nodes

    @cached_property
    def _body(self) -> list[Node]:
        if self._post_document:
            return self._post_document.nodes
        addresses = Addresses(self._page, self.canonical_url)
        return build_document(self._page, self._selection.keep, self._options, addresses).children

    @cached_property
    def _post_document(self) -> PostDocument | None:
        if not self._selection.posts:
            return None
        from pagepith.fields.post_document import PostDocument

        view = PageView(self._page, self._selection.scores, self._selection.layout)
        return PostDocument(view, self._selection, self._options, self.language)

    @cached_property
    def _price(self) -> list[Node]:
        return [line] if self._fields and self._body and (line := self._fields.missing_price()) else []

    @cached_property
    def _fields(self) -> Fields | None:
        if not 0 < len(self._page.blocks) <= MOST_BLOCKS_FOR_FIELDS:
            return None
        from pagepith.fields.finder import Fields

        return Fields(self._page, self._selection, self._options, self._metadata)


def parts_of(result: Result) -> tuple[Page, Selection]:
    return result._page, result._selection


def with_status(result: Result, status: int | None, warnings: tuple[str, ...] = ()) -> Result:
    """Marks a page that came with an HTTP error, whatever it looks like, or with warnings of its carrier."""
    result.http_status = status
    result.warnings += [warning for warning in warnings if warning not in result.warnings]
    if status is not None and status >= 400:
        if not INTERSTITIALS.intersection(result.warnings):
            result.warnings.append("login_wall" if status == 401 else "error_page")
        result.quality_score = min(result.quality_score, _ERROR_QUALITY)
    return result
