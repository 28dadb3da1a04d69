"""From what a user says of a page to the blocks that they want."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pagepith.arrays import Mask, shifted
from pagepith.corrections.verbatim import verbatim_blocks
from pagepith.errors import DataError, OptionError
from pagepith.page.model import Block, Page
from pagepith.page.read import matching
from pagepith.select.alignment import align
from pagepith.select.overrides import blocks_matching
from pagepith.words import tokens

MIN_SHARE_ON_PAGE = 0.7
# Aligning a text with many blocks that are all alike takes the square of their number.
_MOST_BLOCKS_TO_ALIGN = 20_000


def check_text_is_on_page(text: str, page: Page) -> None:
    """Blocks can only be selected, so a text that the page does not hold would teach nothing true."""
    wanted = Counter(tokens(text, split_han=True))
    if not wanted:
        raise DataError("the text has no words")
    share = (wanted & Counter(tokens("\n".join(page.table.texts()), split_han=True))).total() / wanted.total()
    if share < MIN_SHARE_ON_PAGE:
        raise DataError(
            f"only {share:.0%} of the text's words are on the page; {MIN_SHARE_ON_PAGE:.0%} must be"
        )


def blocks_of_text(page: Page, text: str, kept_by_models: Mask) -> tuple[Mask, float]:
    """The blocks that give the text, and the word F1 with which they do."""
    if len(page.blocks) > _MOST_BLOCKS_TO_ALIGN:
        raise DataError(
            f"a page of over {_MOST_BLOCKS_TO_ALIGN:,} blocks is corrected by selectors, not text"
        )
    check_text_is_on_page(text, page)
    texts = page.table.texts()
    verbatim = verbatim_blocks(texts, text, kept_by_models)
    sizes, matched, wanted = align(texts, text, verbatim.places)
    keep = 2 * matched > sizes
    keep[list(verbatim.places)] = True
    if not keep.any():
        # The text may be a few words out of a paragraph, and a paragraph is kept whole.
        given = set(tokens(text, split_han=True))
        matched = np.array([len(given & set(tokens(own, split_han=True))) for own in texts])
        keep[matched.argmax()] = True
    if not verbatim.is_whole:
        keep |= (sizes == 0) & shifted(keep, 1) & shifted(keep, -1)
    return keep, float(2 * (matched @ keep) / (sizes @ keep + wanted))


def named_by(page: Page, keep: Sequence[str], drop: Sequence[str]) -> tuple[Mask, Mask]:
    """The blocks to keep, and to drop. `drop` takes a block only if it names most of the block's text."""
    for selector in (*keep, *drop):
        if not blocks_matching(page, (selector,)).any():
            raise OptionError(f"{selector!r} matches no text on the page")
    nodes = matching(page.tree, drop)
    containers = {container.node.mem_id for container in page.containers}
    dropped = page.table.blocks_touching(node for node in nodes if node.mem_id in containers)
    named = {node.mem_id for node in nodes}
    for index in np.flatnonzero(blocks_matching(page, tuple(drop)) & ~dropped).tolist():
        dropped[index] = _share_marked(page.blocks[index], named) > 0.5
    return blocks_matching(page, tuple(keep)), dropped


def _share_marked(block: Block, nodes: set[int]) -> float:
    """Of the block's text, in inline elements among the nodes."""
    marked = 0
    for text, mark in block.pieces:
        while mark and mark.node.mem_id not in nodes:
            mark = mark.outer
        marked += len(text.strip()) if mark else 0
    return marked / len(block.text)
