"""What is known of characters, words and class names, gathered once for the compiled core."""

import json
import unicodedata
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from pagepith.scoring._core import Lexicon, NameRoles
from pagepith.scoring.vocabulary import CHARACTER_KINDS, PAGE_TYPE_RULES, PHRASE_WORDS, ROLE_WORDS, role_bits

_PUNCTUATION = {
    "newline": "\n",
    "stop": ".!?。！？।۔؟…",
    "comma": ",;，、；،",
    "colon": ":：",
    "separator": "|•·»›>/→｜",
    "quote": '"“”„«「」『』',
    "copyright": "©®™",
}
_CATEGORIES = {"Lu": "upper", "Nd": "digit", "Sc": "currency", "Zs": "space"} | dict.fromkeys(
    ("Ll", "Lo", "Lm", "Lt", "Mn", "Mc"), "lower"
)
# Scripts written without spaces, and the part of a word that one of their characters is worth.
_UNSPACED = (
    *((0x0E00, 0x0EFF, 0.2), (0x1000, 0x109F, 0.2), (0x1780, 0x17FF, 0.2)),
    *((0x3040, 0x30FF, 0.35), (0x3400, 0x9FFF, 0.6)),
)
_HANGUL = slice(0xAC00, 0xD7A4)
_ALPHABETS = (*range(0x3040), *range(0xFB00, 0xFFF0))
_BASIC_PLANE = 0x10000
# The lists also hold long, rare words, which say little about whether a text is prose.
_LONGEST_STOP_WORD = 6
_MOST_LANGUAGES = 64


@cache
def lexicon() -> Lexicon:
    phrases = [words.split() for words in PHRASE_WORDS.values()]
    return Lexicon(*_character_tables(), _stop_words(), phrases, _name_roles())


def _character_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each character's kind, its lower case, and its worth as a word."""
    number = CHARACTER_KINDS.index
    by_category = {category: number(kind) for category, kind in _CATEGORIES.items()}
    kinds = np.full(_BASIC_PLANE, other := number("other"), np.uint8)
    kinds[list(_ALPHABETS)] = [
        by_category.get(c, other) for c in map(unicodedata.category, map(chr, _ALPHABETS))
    ]
    lower_case = np.arange(_BASIC_PLANE, dtype=np.uint16)
    capitals = np.flatnonzero(kinds == number("upper"))
    lower_case[capitals] = [ord(chr(code).lower()[0]) for code in capitals.tolist()]
    kinds[_HANGUL] = number("lower")
    worth = np.ones(_BASIC_PLANE, np.float32)
    for start, end, share in _UNSPACED:
        kinds[start : end + 1], worth[start : end + 1] = number("unspaced"), share
    for kind, characters in _PUNCTUATION.items():
        kinds[list(map(ord, characters))] = number(kind)
    return kinds, lower_case, worth


def _stop_words() -> list[list[str]]:
    # Only the package's data is read: importing it would add a tenth to the time of a first page.
    package = find_spec("stopwordsiso")
    assert package and package.origin
    by_language = json.loads(Path(package.origin).with_name("stopwords-iso.json").read_bytes())
    lists = (by_language[language] for language in sorted(by_language)[:_MOST_LANGUAGES])
    return [[word for word in words if len(word) <= _LONGEST_STOP_WORD and word.isalpha()] for words in lists]


def _name_roles() -> NameRoles:
    parts: dict[str, int] = defaultdict(int)
    stems: dict[str, int] = {}
    for role, entry in ROLE_WORDS.items():
        bit = role_bits(role)
        stems |= dict.fromkeys(entry.get("stems", "").split(), bit)
        for word in entry["words"].split():
            parts[word] |= bit
    whole_names = defaultdict(int, parts)
    for page_type, rules in PAGE_TYPE_RULES.items():
        roles = {"markers": f"{page_type}_marker", "content": "type_content", "furniture": "type_furniture"}
        for field, role in roles.items():
            for name in rules.get(field, "").lower().split():
                whole_names[name] |= role_bits(role)
    return NameRoles(whole_names, parts, stems)
