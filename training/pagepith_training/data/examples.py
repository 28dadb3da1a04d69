"""Corpus pages measured and labelled, ready to train on."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from tqdm import tqdm

from pagepith.arrays import Mask
from pagepith.errors import InputError
from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.measures import word_score
from pagepith.page.model import Page
from pagepith.page.read import read_page
from pagepith.scoring.layout import Layout, read_layout
from pagepith.scoring.page_type import likeliest, types_by_rules
from pagepith.scoring.vocabulary import TAG_KINDS
from pagepith.words import tokens
from pagepith_training.data.crop import choose_blocks, crop
from pagepith_training.data.folds import WHOLE, is_locked
from pagepith_training.data.labels import Labels, label_blocks, with_disputed_blocks
from pagepith_training.data.masking import mask_evidence
from pagepith_training.recipe import RECIPE

_LEAST_FOUND, _WHOLLY, _OPENING_LETTERS = 0.3, 0.8, 16
# A block with another tag is a part only if it is long enough for a paragraph.
_PART_TAGS, _SHORTEST_PARAGRAPH = (
    np.isin(TAG_KINDS, ("p", "h1", "h2", "h3", "h4", "li", "dt", "dd", "pre")),
    5,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    source: CorpusPage
    texts: list[str]
    layout: Layout
    labels: Labels | None
    weight: float
    """Zero for a page that is scored but never trained on."""
    variants: tuple["Example", ...] = ()
    """The same page masked, and then cropped and spliced, to train on beside it."""
    is_edited: bool = False
    """Cropped or spliced, so that its blocks are not those of its file."""
    is_spliced: bool = False
    locked: bool = False
    """Left out of every fold's models and scores. Only the final models learn from it."""

    def trains(self, part: int, fold: int) -> bool:
        """Whether the models of a part learn from this page, which lies in `fold`."""
        return part == WHOLE or not (self.locked or fold == part)

    @property
    def is_article(self) -> bool:
        return (self.source.page_type or likeliest(types_by_rules(self.layout))) == "article"

    @property
    def teaches(self) -> bool:
        """Whether to train on its blocks' labels. Not if the markup lacks most of the reference text."""
        labels = self.labels
        return bool(
            self.weight and labels and labels.matched.sum() > _LEAST_FOUND * labels.reference_tokens > 0
        )

    @property
    def parts(self) -> Mask:
        """The blocks that a whole result has. The title stands for the headline, and one copy for all."""
        assert self.labels
        blocks = self.layout.blocks
        parts = (self.labels.content > _WHOLLY) & (self.labels.known > 0)
        parts &= (blocks["copies"] == 1) | (self.layout.heading & ~blocks["is_repeat"])
        parts[self.layout.headline] = False
        if not self.source.parts or self.is_edited:
            return parts & (_PART_TAGS[blocks["tag"]] | (self.labels.tokens >= _SHORTEST_PARAGRAPH))
        listed = set(map(_opening, self.source.parts))
        return parts & [
            is_part and _opening(text) in listed for is_part, text in zip(parts, self.texts, strict=True)
        ]

    def f1(self, keep: Mask) -> float:
        output = "\n".join(compress(self.texts, keep))
        return word_score(output, self.source.text or "", self.source.split_han).f1


def _opening(text: str) -> str:
    return "".join(tokens(text[: 5 * _OPENING_LETTERS]))[:_OPENING_LETTERS]


def read_examples(
    pages: Sequence[CorpusPage],
    hold_out: Collection[str] = (),
    variation_seed: int | None = None,
    lock_sites: bool = False,
) -> list[Example]:
    """Pages that cannot be read, or have no text, are logged and left out."""
    examples = []
    for number, source in enumerate(tqdm(pages, "Reading pages", unit="page", disable=None)):
        try:
            page = read_page(source.path.read_bytes(), source.url)
        except InputError as error:
            log.warning("skipping %s: %s", source.path, error)
            continue
        if not page.blocks:
            log.warning("skipping %s: it has no visible text", source.path)
            continue
        layout = read_layout(page)
        if source.site.endswith(".example"):
            layout = replace(layout, address="")  # models must not learn from invented addresses
        texts = page.table.texts()
        labels = label_blocks(texts, layout.blocks["group"], source)
        example = Example(source, texts, layout, labels, 0 if source.corpus in hold_out else source.weight)
        example = replace(example, locked=lock_sites and is_locked(source.site))
        if labels and labels.complete and example.is_article:
            example = replace(example, labels=with_disputed_blocks(labels, layout))
        if variation_seed is not None and (example.teaches or (example.weight and source.page_type)):
            rng = np.random.default_rng([variation_seed, number])
            example = replace(example, variants=_variants(example, page, rng))
        examples.append(example)
    return examples


def _variants(example: Example, page: Page, rng: np.random.Generator) -> tuple[Example, ...]:
    variants = [
        replace(
            example,
            layout=mask_evidence(example.layout, rng),
            weight=example.weight * RECIPE.variants.masked_weight,
        )
    ]
    labels = example.labels
    for _ in range(RECIPE.variants.crops if labels and labels.complete and example.teaches else 0):
        assert labels is not None
        chosen = choose_blocks(example.layout, labels.content > 0.5, rng)
        layout = replace(read_layout(crop(page, chosen)), address=example.layout.address)
        texts = list(compress(example.texts, chosen))
        own = labels.of(chosen)
        source = replace(example.source, text="\n".join(compress(texts, own.content > 0.5)))
        layout = mask_evidence(layout, rng) if rng.random() < 0.5 else layout
        variants.append(
            Example(
                source,
                texts,
                layout,
                own,
                example.weight * RECIPE.variants.cropped_weight,
                is_edited=True,
                locked=example.locked,
            )
        )
    return tuple(variant for variant in variants if variant.teaches or not variant.is_edited)
