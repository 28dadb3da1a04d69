"""Everything measured on a page before any decision. From here on, selection is array work."""

from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np

from pagepith.arrays import Floats, Indexes, Mask
from pagepith.page.head import Head, schema_types
from pagepith.page.model import Page
from pagepith.scoring.bonds import Bonds, read_bonds
from pagepith.scoring.lexicon import find_phrases, find_stop_words
from pagepith.scoring.names import ROLES
from pagepith.scoring.regions import Regions
from pagepith.scoring.structure import TAG_KINDS, Bags, Structure, read_structure
from pagepith.scoring.text import BUCKETS, KIND, Texts, read_texts

ROLE = {name: column for column, name in enumerate(ROLES)}
_LEADING_WORDS = 12
_TOPIC_BUCKETS = 1 << 13
_USUAL_STOP_SHARE = 0.4


@dataclass(frozen=True)
class Layout:
    structure: Structure
    bonds: Bonds
    address: str
    """Host and path in lower case, without `www.`."""
    schema: frozenset[str]
    words: Floats
    shares: Floats
    first: Indexes
    last: Indexes
    """As in Texts."""
    leading_words: Bags
    title_words: Indexes
    stop_share: Floats
    phrases: Floats
    prose: Floats
    """From 0 to 1, how much the block reads like running text."""
    copies: Floats
    is_repeat: Mask
    seen_before: Floats
    """The share of the block's word pairs that an earlier block has."""
    in_title: Floats
    of_title: Floats
    in_description: Floats
    in_structured: Floats
    on_topic: Floats
    headline: int
    """The block most like the page's title."""

    @property
    def regions(self) -> Regions:
        return self.structure.regions

    @property
    def link_share(self) -> Floats:
        return self.structure.style("link")

    @property
    def code_share(self) -> Floats:
        return self.structure.style("code")

    @property
    def control_share(self) -> Floats:
        return self.structure.style("control")

    @property
    def heading(self) -> Mask:
        return (self.structure.tag >= TAG_KINDS.index("h1")) & (self.structure.tag <= TAG_KINDS.index("h4"))


def read_layout(page: Page, head: Head) -> Layout:
    """Measure a page that has at least one block."""
    host, path = _split_address(page.url or head.meta.get("og:url") or "")
    structure = read_structure(page, host)
    block_texts = [block.text for block in page.blocks]
    count = len(block_texts)
    title, description, structured = range(count, count + 3)
    texts = read_texts([*block_texts, *_statements(head)])
    owner, hashes = texts.owner, texts.hashes
    sizes = np.bincount(owner, minlength=count + 3)
    words, shares, last = texts.words[:count], texts.shares[:count], texts.last[:count]

    def share(values: np.ndarray) -> Floats:
        return (np.bincount(owner, values, count + 3) / np.maximum(sizes, 1))[:count].astype(np.float32)

    stop_words = find_stop_words(texts)
    stop_share = share(stop_words) if stop_words is not None else _stop_share_by_punctuation(shares)
    prose = _prose(words, stop_share, last, structure.style("link"))
    pairs = (hashes * 31 + np.roll(hashes, 1)) % BUCKETS
    first_owner = np.empty(BUCKETS, np.int32)
    first_owner[pairs[::-1]] = owner[::-1]
    in_title = share(_among(hashes, owner == title))
    of_title = np.minimum(in_title * sizes[:count] / max(sizes[title], 1), 1).astype(np.float32)
    leading = (np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner] < _LEADING_WORDS) & (owner < count)
    copies = Counter(block_texts)
    first_copy = dict(zip(reversed(block_texts), range(count - 1, -1, -1), strict=True))

    return Layout(
        structure=structure,
        bonds=read_bonds(page),
        address=host + path,
        schema=frozenset(
            [*(name for item in head.json_ld for name in schema_types(item)), head.meta.get("og:type", "")]
        ),
        words=np.maximum(words, 0.3),
        shares=shares,
        first=texts.first[:count],
        last=last,
        leading_words=Bags(hashes[leading], np.minimum(sizes[:count], _LEADING_WORDS)),
        title_words=hashes[owner == title],
        stop_share=stop_share,
        phrases=find_phrases(texts)[:count],
        prose=prose,
        copies=np.array([copies[text] for text in block_texts], np.float32),
        is_repeat=np.array([first_copy[text] for text in block_texts]) < np.arange(count),
        seen_before=share(first_owner[pairs] < owner),
        in_title=in_title,
        of_title=of_title,
        in_description=share(_among(pairs, owner == description)),
        in_structured=share(_among(pairs, owner == structured)),
        on_topic=share(_topic_weights(texts, prose, stop_words)),
        headline=_headline(structure, in_title, of_title),
    )


def _split_address(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.lower())
        return (parts.hostname or "").removeprefix("www."), parts.path
    except ValueError:
        return "", ""


def _statements(head: Head) -> list[str]:
    """What the head says that the page is about: its title, its description and its structured text."""
    structured = (item.get(key) for item in head.json_ld for key in ("description", "articleBody", "text"))
    return [
        max(head.title, head.meta.get("og:title", ""), key=len),
        f"{head.meta.get('description', '')} {head.meta.get('og:description', '')}",
        " ".join(text for text in structured if isinstance(text, str)),
    ]


def _among(hashes: Indexes, source: Mask) -> Mask:
    present = np.zeros(BUCKETS, bool)
    present[hashes[source]] = True
    return present[hashes]


def _stop_share_by_punctuation(shares: Floats) -> Floats:
    """Without a stop-word list, commas and full stops are what tells sentences from labels."""
    punctuated = shares[:, KIND["stop"]] + shares[:, KIND["comma"]] > 0
    return np.where(punctuated, _USUAL_STOP_SHARE, _USUAL_STOP_SHARE / 4).astype(np.float32)


def _prose(words: Floats, stop_share: Floats, last: Indexes, link_share: Floats) -> Floats:
    # Languages differ in how many stop words they use, so the page's own long blocks set the standard.
    long = words >= 15
    usual = max(float(np.median(stop_share[long])), 0.05) if long.any() else _USUAL_STOP_SHARE
    fluent = np.minimum(stop_share / (0.6 * usual), 1)
    finished = (last == KIND["stop"]) | (last == KIND["quote"])
    length = np.clip((words - 3) / 17 + 0.25 * finished, 0, 1)
    return (length * (0.4 + 0.35 * fluent + 0.25 * finished) * (1 - link_share)).astype(np.float32)


def _topic_weights(texts: Texts, prose: Floats, stop_words: Mask | None) -> np.ndarray:
    """For each word, how much the page's prose uses it elsewhere."""
    bucket = texts.hashes % _TOPIC_BUCKETS
    weight = np.append(prose, (2, 1, 0))[texts.owner]
    elsewhere = np.bincount(bucket, weight, _TOPIC_BUCKETS)[bucket] - weight
    return np.minimum(elsewhere / 3, 1) * (1 if stop_words is None else ~stop_words)


def _headline(structure: Structure, in_title: Floats, of_title: Floats) -> int:
    rank = {"h1": 0.6, "h2": 0.25, "h3": 0.15}
    by_tag = np.array([rank.get(tag, 0) for tag in TAG_KINDS])[structure.tag]
    return int(np.argmax(in_title * np.sqrt(of_title) + by_tag - 0.15 * structure.style("link")))
