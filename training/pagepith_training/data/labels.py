"""Which blocks a reference text, or a few passages, came from."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from pagepith.arrays import Floats, Indexes, Mask
from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.measures import collapse
from pagepith.scoring.layout import Layout
from pagepith.scoring.vocabulary import TAG_KINDS
from pagepith.select.alignment import align
from pagepith.words import tokens

_DISPUTED_TAGS, _DISPUTED_TRUST = np.isin(TAG_KINDS, ("td", "th", "dt", "dd", "pre")), 0.2


@dataclass(frozen=True)
class Labels:
    tokens: Floats
    matched: Floats
    """How many of each block's tokens the reference has."""
    known: Floats
    """How far each block's label can be trusted, from 0 to 1."""
    reference_tokens: float
    complete: bool

    @property
    def content(self) -> Floats:
        return self.matched / self.tokens.clip(min=1)

    def of(self, blocks: Mask) -> "Labels":
        """The labels of a page that has only these blocks."""
        matched = self.matched[blocks]
        return Labels(self.tokens[blocks], matched, self.known[blocks], float(matched.sum()), self.complete)

    def among(self, texts: list[str], own: Mask, new_content: Mask) -> "Labels":
        """The labels of a page that has more blocks than its `own`."""
        sizes, matched = np.zeros((2, len(texts)), np.float32)
        known = np.ones_like(sizes)
        sizes[own], matched[own], known[own] = self.tokens, self.matched, self.known
        sizes[~own] = [len(tokens(text, split_han=True)) for text in compress(texts, ~own)]
        matched[new_content] = sizes[new_content]
        reference_tokens = self.reference_tokens + float(sizes @ new_content)
        return Labels(sizes, matched, known, reference_tokens, self.complete)


def label_blocks(texts: list[str], group: Indexes, source: CorpusPage) -> Labels | None:
    if source.text is not None:
        sizes, matched, reference_tokens = align(texts, source.text)
        return Labels(sizes, matched, np.ones_like(sizes), reference_tokens, True)
    return _from_passages(texts, group, source) if source.labelled else None


def with_disputed_blocks(labels: Labels, layout: Layout) -> Labels:
    """Some sets' references take only an article's paragraphs, and others its tables and code too."""
    content = labels.content > 0.5
    within = (np.cumsum(content) > 0) & (np.cumsum(content[::-1])[::-1] > 0)
    disputed = within & ~content & _DISPUTED_TAGS[layout.blocks["tag"]] & (layout.share_in("link") < 0.5)
    return replace(labels, known=np.where(disputed, _DISPUTED_TRUST, labels.known))


def _from_passages(texts: list[str], group: Indexes, source: CorpusPage) -> Labels | None:
    """Passages label their own blocks and, at half the weight, blocks with the same markup."""
    flat = [collapse(text) for text in texts]
    sizes = np.array([len(tokens(text, split_han=True)) for text in texts], np.float32)

    def holding(passage: str) -> list[int]:
        wording = collapse(passage)
        return [index for index, text in enumerate(flat) if wording in text]

    wanted = [max(found, key=lambda i: sizes[i]) for found in map(holding, source.wanted) if found]
    if not wanted:
        return None
    unwanted = [index for passage in source.unwanted for index in holding(passage) if index not in wanted]
    index = np.arange(len(texts))
    between = (index >= min(wanted)) & (index <= max(wanted))
    like_wanted, like_unwanted = np.isin(group, group[wanted]), np.isin(group, group[unwanted])
    content = between & like_wanted
    known = 0.5 * (content | (like_unwanted & ~like_wanted & ~between))
    content[unwanted] = False
    known[wanted + unwanted] = 1
    matched = sizes * content
    return Labels(sizes, matched, known.astype(np.float32), float(matched.sum()), False)
