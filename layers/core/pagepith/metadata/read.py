"""A page's metadata, from its head and its visible text."""

import re

from pagepith.metadata.authors import author_candidates
from pagepith.metadata.byline import Byline
from pagepith.metadata.context import Context
from pagepith.metadata.dates import choose_day, find_days
from pagepith.metadata.language import find_language
from pagepith.metadata.linked_data import one_line
from pagepith.metadata.model import Metadata
from pagepith.metadata.ranker import Rankers, shipped_rankers
from pagepith.metadata.schema import Schema
from pagepith.metadata.stated_titles import site_in_title
from pagepith.metadata.title import choose_title, title_candidates
from pagepith.page.head import Head
from pagepith.page.model import Page
from pagepith.select.selection import Selection

_MAX_TAGS = 50


def read_metadata(page: Page, selection: Selection) -> Metadata:
    return ranked_metadata(Context(page, selection), shipped_rankers())


def ranked_metadata(context: Context, rankers: Rankers) -> Metadata:
    head, meta, schema = context.head, context.head.meta, context.schema
    title = choose_title(title_candidates(context), rankers.title, context.kept.start)
    language = find_language(context)
    byline = Byline(context, title.anchor)
    days = find_days(byline, language)
    described = schema.own + schema.products
    description = meta.get("description") or meta.get("og:description") or meta.get("twitter:description")
    image = meta.get("og:image") or meta.get("twitter:image") or schema.text(described, "image", "url")
    return Metadata(
        title=title.text,
        title_block=title.block,
        authors=rankers.authors.best(author_candidates(byline)) or [],
        date=choose_day(days.published, rankers.date),
        modified=days.modified,
        site_name=context.site_name or site_in_title(head.title, title.text),
        description=one_line(description) or schema.text(described, "description"),
        language=language,
        canonical_url=context.canonical,
        image=context.addresses.resource(image or meta.get("image")),
        tags=_tags(head, schema),
        json_ld=head.json_ld,
    )


def _tags(head: Head, schema: Schema) -> list[str]:
    lists = (
        head.all_of("article:tag")
        or schema.texts(schema.own, "keywords")
        or head.all_of("news_keywords")
        or head.all_of("keywords")
    )
    tags = (tag.strip() for listed in lists[:_MAX_TAGS] for tag in re.split("[,，、;]", one_line(listed)))
    return list(dict.fromkeys(filter(None, tags)))[:_MAX_TAGS]
