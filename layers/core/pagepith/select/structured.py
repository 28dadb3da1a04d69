"""Content from JSON-LD, for pages whose markup holds little of it."""

from heapq import nlargest

from pagepith.errors import InputError
from pagepith.page.head import Head, schema_types
from pagepith.page.read import read_page
from pagepith.scoring.lexicon import lexicon
from pagepith.scoring.type_rules import TYPE_RULES

LITTLE_WORDS = 50
_LEAST_WORDS = 15
# It must say this many times more than the markup does.
_LEAST_GAIN = 1.5
# Each is parsed as a page, so only the longest are.
_MOST_OFFERS = 10


def structured_paragraphs(head: Head, kept_words: float) -> list[str]:
    """The fullest text that the page's JSON-LD offers, if it is worth more than what was kept."""
    if kept_words >= LITTLE_WORDS:
        return []
    offers = (
        [text for field in rules.structured if isinstance(text := item.get(field), str)]
        for item in head.json_ld
        for types in [schema_types(item)]
        for rules in TYPE_RULES.values()
        if not rules.schema.isdisjoint(types)
    )
    best: list[str] = []
    most = max(_LEAST_WORDS, _LEAST_GAIN * kept_words)
    for offer in nlargest(_MOST_OFFERS, offers, key=lambda texts: sum(map(len, texts))):
        texts = [paragraph for text in offer for paragraph in _paragraphs(text)]
        if (words := sum(map(lexicon().count_words, texts))) > most:
            best, most = texts, words
    return best


def _paragraphs(value: str) -> list[str]:
    """A JSON-LD text may hold HTML, entities, or plain lines."""
    try:
        blocks = read_page(value.replace("\n", "<br><br>") if "</" not in value else value).blocks
    except InputError:
        return []
    return [" ".join(block.text.split()) for block in blocks]
