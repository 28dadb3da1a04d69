"""A product's properties, from tables of two columns, definition lists and `name: value` lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pagepith.fields._core import names_of
from pagepith.fields.page_view import PageView
from pagepith.fields.prices import prices_in
from pagepith.lazy import regex

_LINE = regex(r"([^:：.!?]{2,40}?) ?[:：] ?(?!//)(\S.{0,199})", re.DOTALL)
# Labels that are laid out side by side share a line, as in `SKU: A1 Category: Jam`.
_NEXT_LABEL = regex(r"\n|(?<=\S) (?=(?:SKU|Categor(?:y|ies)|Tags?|Brand): )")
_ROW_NAME = regex(r"spec|attribute|propert|characteristic|feature-?(?:row|item)")
_SHEET_NAME = regex(r"spec(?!ial)|attributes|characteristic|data-?sheet|technical")
# Labels of the sale, which say nothing of the product itself.
_TERMS_OF_SALE = regex(
    r"\b(?:price|you save|discount|deliver|ships|shipping(?! weight)|returns?$|sold by|located in|location"
    r"|fees|quantity$|qty|availability|payment|financ|reviews?$|rated|related|share|bid$|preis|versand|liefer"
    r"|zustellung|prix|livraison|vendu|précio|precio|prezzo|preço|desconto|envío|spedizione|venduto|цена"
    r"|доставка)|[价價]$|折扣",
    re.IGNORECASE,
)
_DIRECTION_MARKS = " \u200e\u200f"
_LONGEST_NAME, _LONGEST_VALUE, _MOST_PAIRS = 50, 200, 200
_MOST_WORDS_IN_NAME, _WORDS_IN_SENTENCE, _SHEET_LEVELS = 5, 10, 8
_LEAST_SCORE = 0.2


class Pair(NamedTuple):
    block: int
    name: str
    value: str
    is_row: bool
    """Name and value have an element each. Otherwise they share a line."""


def specifications_among(view: PageView, pairs: list[Pair], headline: int) -> dict[str, str]:
    """The pairs that describe the product. A data sheet counts even if the content leaves it out."""
    found: dict[str, str] = {}
    for pair in pairs:
        is_wanted = view.scores[pair.block] > _LEAST_SCORE or (
            pair.is_row and _in_sheet(view, pair, headline)
        )
        if is_wanted and _is_property(view, pair):
            found.setdefault(pair.name.strip(_DIRECTION_MARKS), pair.value.strip(_DIRECTION_MARKS))
    return found


def _in_sheet(view: PageView, pair: Pair, headline: int) -> bool:
    around = view.around(view.container_of(pair.block), _SHEET_LEVELS)
    return _SHEET_NAME.search(names_of(*(each for each in around if each.lo > headline))) is not None


def _is_property(view: PageView, pair: Pair) -> bool:
    layout, last = view.layout, pair.block + pair.is_row
    if _TERMS_OF_SALE.search(pair.name) or layout.share_in("control")[last] > 0.5:
        return False
    if any(price.sign for price in prices_in(view, last)) and "\n" not in view.texts[last]:
        return False
    words = pair.value.split()
    is_sentence = len(words) >= _WORDS_IN_SENTENCE and sum(map(_is_plain_word, words)) > 0.6 * len(words)
    if pair.is_row:
        return not (is_sentence and pair.name.endswith(("?", "？")))
    # A colon also follows a slogan, and stands between a title and its subtitle.
    is_title = (layout.heading[last] or layout.share_in("link")[last] > 0.95) and len(words) > 1
    return not (is_sentence or is_title or len(pair.name.partition("(")[0].split()) > _MOST_WORDS_IN_NAME)


def _is_plain_word(word: str) -> bool:
    """One with no capital, digit or comma, which lists of parts and ingredients are full of."""
    return word.islower() and word.rstrip(".").isalpha()


def labelled_values(view: PageView, headline: int) -> Iterator[Pair]:
    """The pairs outside menus, reviews and related products."""
    texts, layout = view.texts, view.layout
    elsewhere = layout.lies_in(
        "navigation", "footer", "related", "review", "comment", "consent", after=headline
    )
    block, found = max(headline - 5, 0), 0
    while block < len(texts) and found < _MOST_PAIRS:
        if not elsewhere[block]:
            if _names_next_block(view, block):
                yield Pair(block, texts[block].rstrip(" :："), " ".join(texts[block + 1].split()), True)
                block, found = block + 1, found + 1
            else:
                for line in _NEXT_LABEL.split(texts[block])[:_MOST_PAIRS]:
                    if (pair := _LINE.fullmatch(line)) and not pair[1][-1].isdigit():
                        yield Pair(block, pair[1].strip(), pair[2].strip(), False)
                        found += 1
        block += 1


def _names_next_block(view: PageView, block: int) -> bool:
    texts = view.texts
    if block + 1 == len(texts) or len(texts[block]) > _LONGEST_NAME or len(texts[block + 1]) > _LONGEST_VALUE:
        return False
    around = view.around(view.container_of(block), 4)
    if around[0].tag == "dt":
        return any(each.tag == "dd" for each in view.around(view.container_of(block + 1), 3))
    row = next((each for each in around if (each.lo, each.hi) == (block, block + 2)), None)
    if row is None:
        return False
    if row.tag == "tr":
        return view.container_of(block + 1).tag != "th"
    return texts[block].endswith((":", "：")) or bool(_ROW_NAME.search(names_of(*around[1:3])))
