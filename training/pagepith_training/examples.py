"""Corpus pages measured and labelled, ready to train on."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

from tqdm import tqdm

from pagepith.errors import InputError
from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.measures import word_score
from pagepith.metadata.head import read_head
from pagepith.page.read import read_page
from pagepith.select.context import sigmoid
from pagepith.select.decode import decode
from pagepith.select.features import Features
from pagepith.select.layout import Layout, read_layout
from pagepith.select.rules import tidy
from pagepith.select.selection import Floats, Mask
from pagepith_training.labels import Labels, label_blocks

_LEAST_FOUND = 0.3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    source: CorpusPage
    texts: list[str]
    layout: Layout
    labels: Labels | None
    weight: float
    """Zero for a page that is scored but never trained on."""

    @property
    def teaches(self) -> bool:
        """Whether its blocks' labels are worth learning. They are not if the markup lacks the reference."""
        labels = self.labels
        return bool(
            self.weight and labels and labels.matched.sum() > _LEAST_FOUND * labels.reference_tokens > 0
        )

    def selection(self, features: Features, logits: Floats) -> Mask:
        """What would be served, were there no policy."""
        return tidy(features.layout, decode(sigmoid(logits), self.layout.words), features.verdict.boilerplate)

    def f1(self, keep: Mask) -> float:
        output = "\n".join(compress(self.texts, keep))
        return word_score(output, self.source.text or "", self.source.split_han).f1


def read_examples(pages: Sequence[CorpusPage], hold_out: Collection[str] = ()) -> list[Example]:
    """Pages that cannot be read, or have no text, teach nothing: they are named and left out."""
    examples = []
    for source in tqdm(pages, "Reading pages", unit="page", disable=None):
        try:
            page = read_page(source.path.read_bytes(), source.url)
        except InputError as error:
            log.warning("skipping %s: %s", source.path, error)
            continue
        if not page.blocks:
            log.warning("skipping %s: it has no visible text", source.path)
            continue
        layout = read_layout(page, read_head(page))
        texts = [block.text for block in page.blocks]
        labels = label_blocks(texts, layout.structure.group, source)
        examples.append(
            Example(source, texts, layout, labels, 0 if source.corpus in hold_out else source.weight)
        )
    return examples
