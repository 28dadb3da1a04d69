"""A page's metadata, from its head and its visible text."""

import re
from functools import cache

from pagepith.metadata.authors import find_authors
from pagepith.metadata.byline import byline_lines
from pagepith.metadata.dates import find_dates
from pagepith.metadata.model import WRITTEN_TYPES, Metadata
from pagepith.metadata.schema import Schema, one_line
from pagepith.metadata.title import find_title, site_in_title
from pagepith.page.addresses import Addresses
from pagepith.page.head import Head
from pagepith.page.model import Page
from pagepith.select.selection import Selection

_LANGUAGE = re.compile(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{4}))?(?:[-_]([A-Za-z]{2}|[0-9]{3}))?(?![A-Za-z])")
_HOST = re.compile(r"https?://(?:www\.)?([^/:?#]+)")
_MAX_TAGS = 50


def read_metadata(page: Page, selection: Selection) -> Metadata:
    head = page.head
    schema, meta = Schema(head), head.meta
    indexes = selection.keep.nonzero()[0]
    kept = range(int(indexes[0]), int(indexes[-1]) + 1) if len(indexes) else range(0)
    addresses = Addresses(page, head.canonical)
    canonical = addresses.resource(head.canonical)
    site_names = [
        one_line(meta.get("og:site_name")),
        schema.text(schema.sites, "name"),
        schema.text(schema.own, "publisher"),
        one_line(meta.get("application-name")),
    ]
    site_name = next(filter(None, site_names), None)
    written = selection.page_type in WRITTEN_TYPES
    known_as = [*filter(None, site_names), *_hosts(page.url or canonical)]
    title = find_title(page, head, schema, kept, known_as, selection.page_type)
    site_name = site_name or site_in_title(head.title, title.text)
    language = _language(page, head, schema)
    # Read only if the head leaves a date or the authors unsaid.
    lines = cache(lambda: byline_lines(page, title.block, kept))
    dates = find_dates(page, head, schema, lines, language, written)
    described = schema.own + schema.products
    description = meta.get("description") or meta.get("og:description") or meta.get("twitter:description")
    image = meta.get("og:image") or meta.get("twitter:image") or schema.text(described, "image", "url")
    return Metadata(
        title=title.text,
        authors=find_authors(head, schema, lines, site_name, written),
        date=dates.published,
        modified=dates.modified,
        site_name=site_name,
        description=one_line(description) or schema.text(described, "description"),
        language=language,
        canonical_url=canonical,
        image=addresses.resource(image or meta.get("image")),
        tags=_tags(head, schema),
        json_ld=head.json_ld,
    )


def _hosts(url: str | None) -> list[str]:
    """The ways a title may name the site by its address."""
    found = _HOST.match(url or "")
    return [found[1], *found[1].split(".")[-2:-1]] if found else []


def _language(page: Page, head: Head, schema: Schema) -> str | None:
    root = page.tree.root.attributes if page.tree.root else {}
    stated = (root.get("lang"), root.get("xml:lang"), *map(head.meta.get, ("content-language", "og:locale")))
    for value in (*stated, schema.text(schema.own, "inLanguage")):
        if value and (found := _LANGUAGE.match(value.strip())):
            language, script, region = found.groups("")
            return "-".join(filter(None, (language.lower(), script.title(), region.upper())))
    return None


def _tags(head: Head, schema: Schema) -> list[str]:
    lists = (
        head.all_of("article:tag")
        or schema.texts(schema.own, "keywords")
        or head.all_of("news_keywords")
        or head.all_of("keywords")
    )
    tags = (tag.strip() for listed in lists[:_MAX_TAGS] for tag in re.split("[,，、;]", one_line(listed)))
    return list(dict.fromkeys(filter(None, tags)))[:_MAX_TAGS]
