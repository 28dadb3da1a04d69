"""The titles in a page's head, and what is left of them without the site's name."""

from pagepith.lazy import regex
from pagepith.metadata.context import Context, key_of
from pagepith.metadata.linked_data import one_line

MAX_TITLE = 300
_SEPARATOR = regex(
    r"( [-–—·•»«/~>]{1,2} | ?(?:[|｜]+|(?<= )::++|(?<!:)::++(?= )) ?|(?<=[^\x00-\x7f])[_-]++(?=[^\x00-\x7f]))"
)
_OPENING_NAME = regex(r"([^:]{2,40}): (.+)")


def stated_titles(context: Context) -> dict[str, str]:
    """By where each is stated."""
    meta, schema = context.head.meta, context.schema
    stated = {
        "headline": schema.text(schema.works, "headline"),
        "product": schema.text(schema.products, "name"),
        "og": meta.get("og:title"),
        "twitter": meta.get("twitter:title"),
        "meta": meta.get("citation_title") or meta.get("dc.title") or meta.get("title"),
        "title": context.head.title,
    }
    lines = {title: one_line(title)[:MAX_TITLE] for title in set(stated.values()) if title}
    return {source: lines[title] for source, title in stated.items() if title and lines[title]}


def readings(title: str, context: Context) -> dict[str, str]:
    """What may be the headline in a title, and the name of the cut that gives it. The likeliest is first."""
    parts = split_title(title)
    if len(parts) == 1:
        opening = _OPENING_NAME.fullmatch(title)
        if opening and context.is_like_site(key_of(opening[1])):
            return {opening[2]: "trimmed", title: "whole"}
        return {title: "uncut"}
    cuts = {_without_site(parts, context): "trimmed"}
    # A part in lower case goes on from the one before.
    if _is_bar(parts[1]) or not parts[2][:1].islower():
        cuts.setdefault(parts[0], "first")
        cuts.setdefault(max(parts[::2], key=len), "longest")
    cuts.setdefault("".join(parts[:-2]), "shortened")
    if not context.is_like_site(key_of(parts[-1])) and not _is_bar(parts[-2]):
        cuts.setdefault(title, "whole")
    return cuts


def site_in_title(title: str, headline: str | None) -> str | None:
    """What a `title` element adds after the headline."""
    parts = split_title(title[:MAX_TITLE])
    return parts[-1] or None if headline and len(parts) > 1 and parts[-1] not in headline else None


def split_title(title: str) -> list[str]:
    """Parts, with the separators between them."""
    parts = _SEPARATOR.split(title)
    if len(parts) == 1 or "<" not in title:
        return parts
    joined = parts[:1]
    for separator, part in zip(parts[1::2], parts[2::2], strict=True):
        if ">" in separator and joined[-1].count("<") > joined[-1].count(">"):
            joined[-1] += separator + part
        else:
            joined += (separator, part)
    return joined


def _without_site(parts: list[str], context: Context) -> str:
    """Drops the site's name from either end, and keeps the headline's own dashes."""
    last = parts[-1]
    short_name = len(last) < sum(map(len, parts)) * 0.6 and len(last.split()) <= 4 and not last[:1].islower()
    ends_with_site = context.is_like_site(key_of(last))
    if not ends_with_site and context.is_like_site(key_of(parts[0])):
        parts = parts[2:]
    elif ends_with_site or _is_bar(parts[-2]) or short_name:
        parts = parts[:-2]
    while len(parts) > 1 and _is_bar(parts[-2]) and len(parts[-1]) <= len("".join(parts[:-2])):
        parts = parts[:-2]
    return "".join(parts).strip()


def _is_bar(separator: str) -> bool:
    """Headlines hold dashes, but seldom these."""
    return separator.strip()[0] in "|｜_»:"
