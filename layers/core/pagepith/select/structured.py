"""Content from JSON-LD, for pages whose markup holds little of it."""

from pagepith.errors import InputError
from pagepith.page.head import Head, schema_types
from pagepith.page.read import read_page
from pagepith.scoring.lexicon import lexicon
from pagepith.scoring.type_rules import TYPE_RULES

LITTLE_WORDS = 50
_LEAST_WORDS = 15
# It must say this many times more than the markup does.
_LEAST_GAIN = 1.5


def structured_paragraphs(head: Head, kept_words: float) -> list[str]:
    """The fullest text that the page's JSON-LD offers, if it is worth more than what was kept."""
    if kept_words >= LITTLE_WORDS:
        return []
    best: list[str] = []
    most = max(_LEAST_WORDS, _LEAST_GAIN * kept_words)
    for item in head.json_ld:
        for rules in TYPE_RULES.values():
            if not rules.schema.isdisjoint(schema_types(item)):
                texts = [text for field in rules.structured for text in _paragraphs(item.get(field))]
                if texts and (words := sum(map(lexicon().count_words, texts))) > most:
                    best, most = texts, words
    return best


def _paragraphs(value: object) -> list[str]:
    """A JSON-LD text may hold HTML, entities, or plain lines."""
    if not isinstance(value, str):
        return []
    try:
        blocks = read_page(value.replace("\n", "<br><br>") if "</" not in value else value).blocks
    except InputError:
        return []
    return [" ".join(block.text.split()) for block in blocks]
