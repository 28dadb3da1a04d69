"""A page's metadata, from its head and its visible text."""

import re

from pagepith.lazy import cached_property
from pagepith.metadata.authors import author_candidates
from pagepith.metadata.byline import Byline
from pagepith.metadata.context import Context
from pagepith.metadata.dates import Days, choose_day, find_days
from pagepith.metadata.language import find_language
from pagepith.metadata.linked_data import one_line
from pagepith.metadata.ranker import Rankers, shipped_rankers
from pagepith.metadata.schema import Schema
from pagepith.metadata.stated_titles import site_in_title
from pagepith.metadata.title import Title, choose_title, title_candidates
from pagepith.page.head import Head
from pagepith.page.model import Page
from pagepith.select.selection import Selection

_MAX_TAGS = 50


class Metadata:
    """What a page says about itself. Each part is sought when it is first read."""

    def __init__(self, context: Context, rankers: Rankers) -> None:
        self._context, self._rankers = context, rankers
        self._meta, self._schema = context.head.meta, context.schema
        self.canonical_url = context.canonical

    @cached_property
    def _title(self) -> Title:
        return choose_title(title_candidates(self._context), self._rankers.title, self._context.kept.start)

    @cached_property
    def _byline(self) -> Byline:
        return Byline(self._context, self._title.anchor)

    @cached_property
    def _days(self) -> Days:
        return find_days(self._byline, self.language)

    @property
    def title(self) -> str | None:
        return self._title.text

    @property
    def title_block(self) -> int | None:
        """The first block of the heading that the title came from, if it came from one."""
        return self._title.block

    @cached_property
    def authors(self) -> list[str]:
        return self._rankers.authors.best(author_candidates(self._byline)) or []

    @cached_property
    def date(self) -> str | None:
        return choose_day(self._days.published, self._rankers.date)

    @property
    def modified(self) -> str | None:
        return self._days.modified

    @cached_property
    def language(self) -> str | None:
        return find_language(self._context)

    @property
    def site_name(self) -> str | None:
        return self._context.site_name or site_in_title(self._context.head.title, self.title)

    @property
    def description(self) -> str | None:
        meta, schema = self._meta, self._schema
        stated = meta.get("description") or meta.get("og:description") or meta.get("twitter:description")
        return one_line(stated) or schema.text(schema.own + schema.products, "description")

    @cached_property
    def image(self) -> str | None:
        meta, schema = self._meta, self._schema
        stated = meta.get("og:image") or meta.get("twitter:image")
        stated = stated or schema.text(schema.own + schema.products, "image", "url") or meta.get("image")
        return self._context.addresses.resource(stated)

    @property
    def tags(self) -> list[str]:
        return _tags(self._context.head, self._schema)


def read_metadata(page: Page, selection: Selection) -> Metadata:
    return Metadata(Context(page, selection), shipped_rankers())


def _tags(head: Head, schema: Schema) -> list[str]:
    lists = (
        head.all_of("article:tag")
        or schema.texts(schema.own, "keywords")
        or head.all_of("news_keywords")
        or head.all_of("keywords")
    )
    tags = (tag.strip() for listed in lists[:_MAX_TAGS] for tag in re.split("[,，、;]", one_line(listed)))
    return list(dict.fromkeys(filter(None, tags)))[:_MAX_TAGS]
