"""Corpus pages measured and labelled, ready to train on."""

import logging
from dataclasses import dataclass

from tqdm import tqdm

from pagepith.errors import InputError
from pagepith.evaluation.corpus import CorpusPage
from pagepith.metadata.head import read_head
from pagepith.page.read import read_page
from pagepith.select.layout import Layout, read_layout
from pagepith_training.labels import Labels, label_blocks

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    source: CorpusPage
    texts: list[str]
    layout: Layout
    labels: Labels | None


def read_examples(pages: list[CorpusPage]) -> list[Example]:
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
        examples.append(Example(source, texts, layout, label_blocks(texts, layout.structure.group, source)))
    return examples
