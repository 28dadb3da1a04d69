"""Stop words and boilerplate phrases, looked up by word hash."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.scoring.text import BUCKETS, Texts, read_texts
from pagepith.scoring.word_lists import read_table

_PHRASE_TABLE = read_table("phrases")
PHRASES = tuple(_PHRASE_TABLE)
# The lists also hold long, rare words, which say little about whether a text is prose.
_LONGEST_STOP_WORD = 6
_LANGUAGE_SAMPLE = 400
_LEAST_STOP_SHARE = 0.12


def bit_columns(bits: np.ndarray, count: int) -> Floats:
    """Each number's lowest `count` bits as a row of zeros and ones."""
    octets = np.ascontiguousarray(bits, "<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=count, bitorder="little").astype(np.float32)


def _membership(lists: list[list[str]]) -> np.ndarray:
    """For each word hash, one bit for each list that has the word."""
    texts = read_texts([word for words in lists for word in words])
    list_of = np.repeat(np.arange(len(lists), dtype=np.uint64), [len(words) for words in lists])
    first = np.flatnonzero(np.diff(texts.owner, prepend=-1))
    table = np.zeros(BUCKETS, np.uint64)
    np.bitwise_or.at(table, texts.hashes[first], np.uint64(1) << list_of[texts.owner[first]])
    return table


@cache
def _stop_words() -> np.ndarray:
    # Only the package's data is read: importing it would add a tenth to the time of a first page.
    package = find_spec("stopwordsiso")
    assert package and package.origin
    by_language = json.loads(Path(package.origin).with_name("stopwords-iso.json").read_bytes())
    lists = (by_language[language] for language in sorted(by_language)[:64])
    return _membership(
        [[w for w in words if len(w) <= _LONGEST_STOP_WORD and w.isalpha()] for words in lists]
    )


@cache
def _phrases() -> np.ndarray:
    return _membership([words.split() for words in _PHRASE_TABLE.values()])


def find_stop_words(texts: Texts) -> Mask | None:
    """Which words are stop words of the page's main language, or None where no list fits."""
    languages = _stop_words()[texts.hashes]
    sample = languages[:: len(languages) // _LANGUAGE_SAMPLE + 1]
    hits = bit_columns(sample, 64).sum(axis=0)
    if hits.max() <= _LEAST_STOP_SHARE * len(sample):
        return None
    return (languages >> np.uint64(hits.argmax())) & np.uint64(1) > 0


def find_phrases(texts: Texts) -> Floats:
    """For each text, whether it has a word of each of PHRASES."""
    bits = _phrases()[texts.hashes]
    found = np.flatnonzero(bits)
    per_text = np.zeros(len(texts.words), np.uint64)
    np.bitwise_or.at(per_text, texts.owner[found], bits[found])
    return bit_columns(per_text, len(PHRASES))
