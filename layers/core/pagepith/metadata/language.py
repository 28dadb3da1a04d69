"""The language that a page declares, unless its content is plainly written in another."""

from pagepith.lazy import regex
from pagepith.metadata.context import Context
from pagepith.page.model import Page

_TAG = regex(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{4}))?(?:[-_]([A-Za-z]{2}|[0-9]{3}))?(?![A-Za-z])")
_RENAMED = {"iw": "he"}
_BLOCKS_ASKED, _MIN_BYTES, _SAMPLE_BYTES, _BLOCK_SAMPLE = 60, 80, 700, 250
_MIN_PROBABILITY = 0.95
_BYTES_TO_OVERRULE = 200
_NOT_LANGUAGES = ("utf", "iso", "gbk", "big", "und", "zxx", "mul", "xx")
# Templates come in these languages. Any other tag was chosen on purpose, and CLD3 may not know it.
_OF_TEMPLATES = (
    *("en", "de", "fr", "es", "it", "pt", "nl", "pl", "cs", "ru", "uk"),
    *("bg", "tr", "sv", "da", "ar", "zh", "ja", "ko", "vi", "id"),
)
# CLD3 takes the members of each group for one another.
_CONFUSED = (
    "da no nb nn sv",
    "cs sk",
    "id ms jv su",
    "es gl pt ca",
    "nl af fy",
    "de lb",
    "it co",
    "bg mk sr",
)
_ENGLISH_WORDS = regex(r" (?:the|and|of|to|is|for|with|that|you|your)(?= )")
_ENOUGH_ENGLISH_WORDS, _CHARACTERS_TO_ENGLISH_WORD = 6, 80


def find_language(context: Context) -> str | None:
    declared = declared_language(context)
    if declared is None:
        return detected_language(context)
    language = declared.partition("-")[0]
    if language not in _OF_TEMPLATES or (language == "en" and _opens_in_english(context)):
        return declared
    detected = detected_language(context, _BYTES_TO_OVERRULE)
    alike = next((group.split() for group in _CONFUSED if language in group.split()), [language])
    return declared if detected is None or detected in alike else detected


def locale_of(page: Page, language: str | None) -> str:
    """The tag, in lower case, by which a page prints dates and prices.

    Its template prints them, whatever the content's `language`. But English may be a default left unchanged.
    """
    root = page.tree.root
    declared = (_tag(root.attrs.get("lang")) if root else None) or ""
    return (language or declared if declared.partition("-")[0] in ("", "en") else declared).lower()


def _opens_in_english(context: Context) -> bool:
    """Spares most English pages the detector."""
    words = characters = 0
    for index in context.kept_blocks[:_BLOCKS_ASKED].tolist():
        text = context.blocks[index].text[:_SAMPLE_BYTES]
        words, characters = words + len(_ENGLISH_WORDS.findall(text)), characters + len(text)
        if words >= max(_ENOUGH_ENGLISH_WORDS, characters / _CHARACTERS_TO_ENGLISH_WORD):
            return True
    return False


def detected_language(context: Context, least_bytes: int = _MIN_BYTES) -> str | None:
    """From the longest blocks at the start of the content, since code and labels mislead. None if unsure."""
    containers = context.page.containers
    blocks = [context.blocks[index] for index in context.kept_blocks[:_BLOCKS_ASKED].tolist()]
    texts = sorted((block.text for block in blocks if not containers[block.container].code), key=len)
    sample = " ".join(text[:_BLOCK_SAMPLE] for text in reversed(texts))[:_SAMPLE_BYTES]
    if len("".join(filter(str.isalpha, sample[: 3 * least_bytes])).encode()) < least_bytes:
        return None
    # A list of names or labels is too weak a reason to doubt a declared language.
    if least_bytes > _MIN_BYTES and len(texts[-1].encode()) < _MIN_BYTES:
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
    if not value or not (found := _TAG.match(value.strip())) or found[1].lower() in _NOT_LANGUAGES:
        return None
    language, script, region = found.groups("")
    return "-".join(filter(None, (language.lower(), script.title(), region.upper())))
