"""The page's type: URL rules, then HTML signals, then a model that weighs both with the page's shape."""

import re
from zlib import crc32

import numpy as np

from pagepith.arrays import Floats, Indexes
from pagepith.options import PAGE_TYPES, PageType
from pagepith.scoring._core import distinct
from pagepith.scoring.layout import Layout
from pagepith.scoring.type_rules import TYPE_RULES
from pagepith.scoring.vocabulary import BUCKETS

RULES = ("url", "schema", "marker")
# What a URL rule, a schema type and a marker class are each worth, and the head start of articles.
_RULE_WEIGHTS = np.array([2.0, 1.6, 1.2], np.float32)
_ARTICLE_PRIOR = 1.0
_BAG_WEIGHTS = np.array([1.8, 3.0, 3.0])
_LETTERS = re.compile(r"[^\W\d_]{2,}")


def rule_votes(layout: Layout) -> Floats:
    """For each of PAGE_TYPES, whether each of RULES matches."""
    return np.array(
        [
            (
                TYPE_RULES[name].url.search(layout.address) is not None,
                not TYPE_RULES[name].schema.isdisjoint(layout.schema),
                layout.roles & TYPE_RULES[name].marker > 0,
            )
            for name in PAGE_TYPES
        ],
        np.float32,
    )


def types_by_rules(layout: Layout) -> Floats:
    votes = rule_votes(layout) @ _RULE_WEIGHTS
    # A forum or a manual often calls itself an article too, so the article's own votes count for less.
    votes[PAGE_TYPES.index("article")] = _ARTICLE_PRIOR + 0.5 * votes[PAGE_TYPES.index("article")]
    odds = np.exp(votes)
    return odds / odds.sum()


def certainly(page_type: PageType) -> Floats:
    return np.eye(len(PAGE_TYPES), dtype=np.float32)[PAGE_TYPES.index(page_type)]


def likeliest(page_types: Floats) -> PageType:
    return PAGE_TYPES[int(page_types.argmax())]


def type_tokens(layout: Layout) -> tuple[Indexes, Floats]:
    """Weighted tokens for the model: what the page calls itself, its class names, and its words."""
    host, _, path = layout.address.partition("/")
    stated = [
        "host:" + host.split(".")[0],
        "zone:" + host.rsplit(".")[-1],
        *("folder:" + folder for folder in path.split("/")[:-1]),
        *("path:" + word for word in _LETTERS.findall(path)),
        *("schema:" + name for name in layout.schema),
    ]
    bags = [
        # The offset keeps a word of the title apart from the same word in the text.
        distinct(
            np.array([token_hash(token) for token in stated], np.int32), (layout.title_words + 1) % BUCKETS
        ),
        distinct(layout.region_names, layout.block_names),
        distinct(layout.leading_words),
    ]
    sizes = np.array([len(bag) for bag in bags])
    return np.concatenate(bags, dtype=np.intp), (_BAG_WEIGHTS / np.sqrt(sizes + 1)).astype(np.float32).repeat(
        sizes
    )


def token_hash(token: str) -> int:
    return crc32(token.encode(errors="replace")) % BUCKETS
