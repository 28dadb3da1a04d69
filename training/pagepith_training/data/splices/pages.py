"""Choosing an edit for each page, and working out the labels of what it gives."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from tqdm import tqdm

from pagepith.arrays import Indexes, Mask
from pagepith.page.model import Page
from pagepith.page.read import read_page
from pagepith.scoring.layout import read_layout
from pagepith.select.overrides import blocks_matching
from pagepith_training.data.crop import crop
from pagepith_training.data.examples import Example
from pagepith_training.data.labels import Labels
from pagepith_training.data.masking import mask_evidence
from pagepith_training.data.splices import additions, disguises, structures
from pagepith_training.data.splices.donors import Donors
from pagepith_training.data.splices.host import ADDED, SOLE, Host
from pagepith_training.data.splices.templates import plain_page
from pagepith_training.recipe import RECIPE

_SHORTENED_SHARE, _BARED_SHARE, _MASKED_SHARE = 0.5, 0.5, 0.3
_LONG_MENU_SHARE = 0.2
_MOST_BLOCKS = 1200
_CLOSING_BLOCKS = (0, 0, 3, 7)
_MOST_SHORT_PARAGRAPHS, _MOST_BARE_BLOCKS = 5, 12

Splice = Callable[[Host], bool]
# How often each is tried first. Those that seldom apply are tried more.
_FOR_ANY_PAGE: dict[Splice, float] = {
    disguises.ids_from_headings: 1,
    additions.disclaimer: 1.2,
    disguises.boxed_lead: 2,
    disguises.closing_footer: 2.5,
    disguises.split_body: 1.5,
    disguises.sections_as_articles: 3.5,
    additions.closing_links: 0.8,
    additions.inset_exhibit: 0.7,
    disguises.linked_list: 5,
    structures.sections_under_h1: 2,
    structures.question_buttons: 1.3,
    structures.short_sections: 3.5,
    additions.appeal: 1.5,
    structures.closing_tabs: 0.6,
    structures.titled_boxes: 0.5,
    structures.words_of_furniture: 0.3,
}
# On a listing or a forum, more stories and more posts would be content.
_FOR_ARTICLES = _FOR_ANY_PAGE | {
    additions.next_stories: 1.6,
    additions.news_feed: 2,
    additions.inset_gallery: 1,
    additions.unnamed_comments: 3,
    structures.live_entries: 2,
    structures.digest_items: 2,
    structures.quoted_card: 1,
    structures.fact_box: 1,
    structures.closing_addresses: 0.5,
}
_FOR_PLAIN_PAGES = _FOR_ARTICLES | {
    additions.disclaimer: 2.5,
    additions.next_stories: 3,
    additions.news_feed: 3,
    additions.closing_links: 2,
    structures.live_entries: 4,
    structures.digest_items: 3,
    structures.titled_boxes: 3,
    structures.words_of_furniture: 1.5,
}


def with_splices(examples: Sequence[Example], folds: Indexes, seed: int) -> list[Example]:
    """A page gets text only from its own fold, so no held-out site's text is trained on."""
    groups = defaultdict(list)
    for index, (example, fold) in enumerate(zip(examples, folds.tolist(), strict=True)):
        if example.teaches and example.source.text is not None and len(example.texts) <= _MOST_BLOCKS:
            groups[fold, example.locked, example.source.language or "en"].append(index)
    spliced = list(examples)
    for indexes in tqdm(groups.values(), "Splicing pages", unit="group", disable=None):
        donors = Donors([examples[index] for index in indexes])
        for index in indexes:
            example, rng = examples[index], np.random.default_rng([seed, index, 1])
            odds = _FOR_ARTICLES if example.is_article else _FOR_ANY_PAGE
            made = [splice(example, donors, _drawn(odds, rng), rng) for _ in range(RECIPE.variants.splices)]
            for _ in range(RECIPE.variants.plain_splices):
                if plain := plain_page(example, donors, rng):
                    made.append(splice(plain[0], donors, _drawn(_FOR_PLAIN_PAGES, rng), rng, plain[1]))
            spliced[index] = replace(example, variants=(*example.variants, *filter(None, made)))
    return spliced


def splice(
    example: Example,
    donors: Donors,
    kinds: Sequence[Splice],
    rng: np.random.Generator,
    plain: Page | None = None,
) -> Example | None:
    """The page after the first edit that fits it, perhaps with little of its content or boilerplate left.

    `plain` is the page of an example that has no file.
    """
    assert example.labels
    source, content = example.source, np.flatnonzero(example.labels.content > 0.5)
    host = Host(example, plain or read_page(source.path.read_bytes(), source.url), content, donors, rng)
    if not len(content) or not any(kind(host) for kind in kinds):
        return None
    if rng.random() < _LONG_MENU_SHARE * (2 if plain else 1):
        additions.long_menu(host)
    page = read_page(host.page.tree.html or "", source.url)
    texts, own = page.table.texts(), ~blocks_matching(page, (f"[{ADDED}]",))
    # Invalid markup may be parsed another way the second time, and then the labels no longer fit.
    if list(compress(texts, own)) != example.texts:
        return None
    labels = example.labels.among(texts, own, blocks_matching(page, (f"[{ADDED}=content]",)))
    chosen = np.ones_like(own)
    if (sole := blocks_matching(page, (f"[{SOLE}]",))).any():
        chosen &= sole | (labels.matched == 0)
    elif (
        not plain and (example.is_article or source.page_type == "forum") and rng.random() < _SHORTENED_SHARE
    ):
        chosen &= ~own | _with_less_content(labels, rng)
    if not plain and rng.random() < _BARED_SHARE:
        chosen &= ~own | _with_less_furniture(labels, rng)
    chosen[np.flatnonzero(own)[example.layout.headline]] = True
    page, labels, texts = crop(page, chosen), labels.of(chosen), list(compress(texts, chosen))
    layout = replace(read_layout(page), address=example.layout.address)
    return replace(
        example,
        source=replace(source, text="\n".join(compress(texts, labels.content > 0.5))),
        texts=texts,
        layout=mask_evidence(layout, rng) if rng.random() < _MASKED_SHARE else layout,
        labels=labels,
        weight=example.weight * (RECIPE.variants.plain_weight if plain else RECIPE.variants.spliced_weight),
        variants=(),
        is_edited=True,
        is_spliced=True,
    )


def _drawn(odds: dict[Splice, float], rng: np.random.Generator) -> list[Splice]:
    return sorted(odds, key=lambda kind: rng.exponential(1 / odds[kind]))


def _with_less_content(labels: Labels, rng: np.random.Generator) -> Mask:
    """Its first few paragraphs, and perhaps its last blocks, where some edits are made."""
    content = labels.content > 0.5
    paragraphs_so_far = np.cumsum(content & (labels.tokens > 15))
    closing = np.cumsum(content[::-1])[::-1] <= rng.choice(_CLOSING_BLOCKS)
    return ~content | closing | (paragraphs_so_far <= rng.integers(1, _MOST_SHORT_PARAGRAPHS + 1))


def _with_less_furniture(labels: Labels, rng: np.random.Generator) -> Mask:
    """The content, and the first and last few of the other blocks."""
    content = labels.content > 0.5
    first, last = rng.integers(_MOST_BARE_BLOCKS), rng.integers(_MOST_BARE_BLOCKS)
    return content | (np.cumsum(~content) <= first) | (np.cumsum(~content[::-1])[::-1] <= last)
