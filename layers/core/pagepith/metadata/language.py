"""The language that a page declares, or else the one that its content is written in."""

import re

from pagepith.metadata.context import Context

_TAG = re.compile(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{4}))?(?:[-_]([A-Za-z]{2}|[0-9]{3}))?(?![A-Za-z])")
_RENAMED = {"iw": "he"}
_BLOCKS_ASKED, _MIN_BYTES, _SAMPLE_BYTES, _BLOCK_SAMPLE = 60, 80, 700, 250
_MIN_PROBABILITY = 0.95


def find_language(context: Context) -> str | None:
    return declared_language(context) or detected_language(context)


def detected_language(context: Context) -> str | None:
    """From the longest blocks at the start of the content, since code and labels mislead. None if unsure."""
    containers = context.page.containers
    blocks = [context.blocks[index] for index in context.kept_blocks[:_BLOCKS_ASKED].tolist()]
    texts = sorted((block.text for block in blocks if not containers[block.container].code), key=len)
    sample = " ".join(text[:_BLOCK_SAMPLE] for text in reversed(texts))[:_SAMPLE_BYTES]
    if len("".join(filter(str.isalpha, sample[: 3 * _MIN_BYTES])).encode()) < _MIN_BYTES:
        return None
    import gcld3

    found = gcld3.NNetLanguageIdentifier(0, _SAMPLE_BYTES).FindLanguage(sample)
    # A guess at a romanised language, such as `ru-Latn`, is nearly always a list of names.
    if found.probability < _MIN_PROBABILITY or found.language == "und" or "-" in found.language:
        return None
    return _RENAMED.get(found.language, found.language)


def declared_language(context: Context) -> str | None:
    root, meta, schema = context.page.tree.root, context.head.meta, context.schema
    attrs = root.attributes if root else {}
    stated = (attrs.get("lang"), attrs.get("xml:lang"), meta.get("content-language"), meta.get("og:locale"))
    return next(filter(None, map(_tag, stated)), None) or _tag(schema.text(schema.own, "inLanguage"))


def _tag(value: str | None) -> str | None:
    if not value or not (found := _TAG.match(value.strip())):
        return None
    language, script, region = found.groups("")
    return "-".join(filter(None, (language.lower(), script.title(), region.upper())))
