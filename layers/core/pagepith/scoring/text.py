"""Characters and words of many texts at once, counted as arrays and alike for every script."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np

from pagepith.arrays import Floats, Indexes

BUCKETS = 1 << 18
KINDS = (
    *("space", "newline", "stop", "comma", "colon", "separator", "currency", "quote", "copyright", "other"),
    *("lower", "upper", "digit", "unspaced"),
)
KIND = {name: number for number, name in enumerate(KINDS)}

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
_UNSPACED = ((0x0E00, 0x0EFF, 0.2), (0x1000, 0x109F, 0.2), (0x1780, 0x17FF, 0.2), (0x3040, 0x30FF, 0.35))
_HAN = (0x3400, 0x9FFF, 0.6)
_HANGUL = slice(0xAC00, 0xD7A4)
_ALPHABETS_END = 0x3040
_SAMPLE = 1500  # characters read from each text; a longer one is scaled up from these
_PLACE_WEIGHTS = (np.arange(1, 33, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)) ** np.uint64(
    3
) | np.uint64(1)


@dataclass(frozen=True)
class Texts:
    words: Floats
    """Each text's length in words, or their worth in an unspaced script."""
    shares: Floats
    """The share of each of KINDS among each text's characters."""
    first: Indexes
    last: Indexes
    """The kinds of the first and last characters."""
    hashes: Indexes
    """Every word of every text, in lower case. In an unspaced script, every pair of characters."""
    owner: Indexes
    """The text that each hash is from."""


@cache
def _character_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    kinds = np.full(0x10000, KIND["other"], np.uint8)
    lowered = np.arange(0x10000, dtype=np.uint64)
    worth = np.ones(0x10000, np.float32)
    for code in (*range(_ALPHABETS_END), *range(0xFB00, 0xFFF0)):
        kind = _CATEGORIES.get(unicodedata.category(chr(code)))
        if kind:
            kinds[code] = KIND[kind]
        if kind == "upper":
            lowered[code] = ord(chr(code).lower()[0])
    kinds[_HANGUL] = KIND["lower"]
    for start, end, share in (*_UNSPACED, _HAN):
        kinds[start : end + 1], worth[start : end + 1] = KIND["unspaced"], share
    for kind, characters in _PUNCTUATION.items():
        kinds[[ord(character) for character in characters]] = KIND[kind]
    scrambled = (lowered + np.uint64(1)) * np.uint64(0xD6E8FEB86659FD93)
    return kinds, scrambled ^ (scrambled >> np.uint64(29)), worth


def read_texts(texts: list[str]) -> Texts:
    kind_of, value_of, worth_of = _character_tables()
    count = len(texts)
    full_lengths = np.fromiter(map(len, texts), np.intp, count)
    samples = [t if len(t) <= _SAMPLE else t[: _SAMPLE - 1] + t[-1] for t in texts]
    lengths = np.minimum(full_lengths, _SAMPLE)
    joined = (" ".join(samples) + " ").encode("utf-32-le", "replace")
    codes = np.minimum(np.frombuffer(joined, np.uint32), 0xFFFF).astype(np.intp)
    kinds = kind_of[codes]
    ends = np.cumsum(lengths + 1) - 1
    text_of = np.repeat(np.arange(count), lengths + 1)
    counts = np.bincount(text_of * len(KINDS) + kinds, minlength=count * len(KINDS)).reshape(count, -1)

    letters = np.flatnonzero(kinds >= KIND["lower"])
    unspaced = kinds[letters] == KIND["unspaced"]
    begins = np.ones(len(letters), bool)
    begins[1:] = (letters[1:] != letters[:-1] + 1) | unspaced[1:] | unspaced[:-1]
    starts = np.flatnonzero(begins)
    place = np.arange(len(letters)) - np.repeat(starts, np.diff(starts, append=len(letters)))
    sums = np.add.reduceat(value_of[codes[letters]] * _PLACE_WEIGHTS[place & 31], starts)
    positions = letters[starts]
    paired = np.flatnonzero(unspaced[starts])
    sums[paired] += value_of[codes[positions[paired] + 1]] * _PLACE_WEIGHTS[1]

    owner = text_of[positions]
    words = np.bincount(owner, worth_of[codes[positions]], count) * full_lengths / np.maximum(lengths, 1)
    return Texts(
        words=words.astype(np.float32),
        shares=(counts / (lengths[:, None] + 1)).astype(np.float32),
        first=kinds[ends - lengths].astype(np.intp),
        last=kinds[ends - 1].astype(np.intp),
        hashes=(sums >> np.uint64(40)).astype(np.intp) % BUCKETS,
        owner=owner,
    )
