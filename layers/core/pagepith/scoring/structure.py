"""The page's markup as arrays: regions, names, and what wraps each block's text."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from pagepith.arrays import Floats, Indexes
from pagepith.page import _core as model
from pagepith.page.model import Block, Page
from pagepith.scoring.lexicon import bit_columns
from pagepith.scoring.names import BIT, ROLES, describe
from pagepith.scoring.regions import Regions

TAG_KINDS = ("other", "p", "h1", "h2", "h3", "h4", "li", "td", "th", "dt", "dd", "pre", "blockquote", "div")
_TAG_KIND = {tag: number for number, tag in enumerate(TAG_KINDS)}
_TAG_KIND |= {"h5": _TAG_KIND["h4"], "h6": _TAG_KIND["h4"], "summary": _TAG_KIND["dt"]}
STYLES = {
    "link": model.LINK,
    "strong": model.STRONG,
    "emphasis": model.EMPHASIS,
    "code": model.CODE,
    "control": model.CONTROL,
    "time": model.TIME,
    "small": model.SMALL,
}
LINK_KINDS = ("none", "local", "fragment", "external", "action")
_MOST_TOKENS = 40
_INLINE_NAME_DEPTH = 3
# More elements than this, each the tail of the one before, are siblings whose end tags were left out.
_MOST_STAIRS = 4


@dataclass(frozen=True)
class Bags:
    """A list of token hashes for each row, laid end to end."""

    hashes: Indexes
    sizes: Indexes


@dataclass(frozen=True)
class Structure:
    regions: Regions
    region_roles: Floats
    region_names: Bags
    region_twins: Floats
    """How many regions share this one's path of tags and classes."""
    block_roles: Floats
    block_names: Bags
    """From the elements that hold this block and no other."""
    signals: int
    """The bits of every element on the page."""
    tag: Indexes
    depth: Floats
    loose: Floats
    """Whether the block is bare text among other blocks."""
    group: Indexes
    """Blocks with one number have the same path of tags and classes."""
    styles: Floats
    """The share of the block's text in each of STYLES."""
    links: Floats
    link_kind: Indexes
    images: Floats
    """Images in the block or just before it."""

    def style(self, name: str) -> Floats:
        return self.styles[:, list(STYLES).index(name)]


def read_structure(page: Page, host: str) -> Structure:
    count = len(page.blocks)
    lo, hi, parent = [0], [count], [-1]
    page_signals, body_hashes = describe("body", page.containers[0].attrs)
    region_signals, region_hashes, region_paths = [0], [body_hashes], [0]
    block_signals = [0] * count
    block_hashes: list[tuple[int, ...]] = [()] * count
    # For each container: its innermost region, its path and its depth.
    places = [(0, 0, 0)] * len(page.containers)
    stairs = [0] * len(page.containers)
    paths: dict[tuple[int, str, tuple[int, ...]], int] = {}

    for index, container in enumerate(page.containers):
        start, end = container.lo, container.hi
        if start == end or not index:
            continue
        outer = page.containers[container.parent]
        if end == outer.hi and start > outer.lo and container.tag == outer.tag:
            stairs[index] = stairs[container.parent] + 1
            if stairs[index] > _MOST_STAIRS:
                places[index] = places[container.parent]
                continue
        signals, hashes = describe(container.tag, container.attrs)
        if container.collapsed:
            signals |= BIT["collapsed"]
        page_signals |= signals
        region, path, depth = places[container.parent]
        path = paths.setdefault((path, container.tag, hashes[1:3]), len(paths) + 1)
        if end - start == 1:
            block_signals[start] |= signals
            block_hashes[start] = (hashes + block_hashes[start])[:_MOST_TOKENS]
        elif lo[region] == start and hi[region] == end:
            region_signals[region] |= signals
            region_hashes[region] = (hashes + region_hashes[region])[:_MOST_TOKENS]
        else:
            lo.append(start)
            hi.append(end)
            parent.append(region)
            region_signals.append(signals)
            region_hashes.append(hashes)
            region_paths.append(path)
            region = len(lo) - 1
        places[index] = region, path, depth + 1

    rows = []
    styled: list[int] = []
    for index, block in enumerate(page.blocks):
        container = page.containers[block.container]
        rows.append(
            (
                *places[block.container],
                _TAG_KIND.get("pre" if container.code else container.tag, 0),
                container.hi - container.lo > 1,
                *_read_pieces(block, index, host, styled),
            )
        )
        mark = block.pieces[0][1]
        for _ in range(_INLINE_NAME_DEPTH):
            if mark is None:
                break
            signals, hashes = describe(mark.tag, mark.attrs)
            block_signals[index] |= signals
            block_hashes[index] += hashes
            mark = mark.outer
    of_block, group, depths, tag, loose, characters, links, link_kind, images = np.array(rows, np.intp).T
    for media in page.media:
        images[min(media.before, count - 1)] += 1

    return Structure(
        regions=Regions(np.array(lo), np.array(hi), np.array(parent), of_block),
        region_roles=bit_columns(np.array(region_signals), len(ROLES)),
        region_names=_bags(region_hashes),
        region_twins=np.bincount(region_paths)[region_paths].astype(np.float32),
        block_roles=bit_columns(np.array(block_signals), len(ROLES)),
        block_names=_bags(block_hashes),
        signals=page_signals,
        tag=tag,
        depth=depths.astype(np.float32),
        loose=loose.astype(np.float32),
        group=np.unique(group, return_inverse=True)[1],
        styles=_style_shares(styled, characters),
        links=links.astype(np.float32),
        link_kind=link_kind,
        images=images.astype(np.float32),
    )


def _read_pieces(block: Block, index: int, host: str, styled: list[int]) -> tuple[int, int, int, int]:
    """Count characters, links and images; add (block, style, length) to `styled` for each styled piece."""
    characters = links = link_kind = images = 0
    link = None
    for text, mark in block.pieces:
        length = len(text.strip())
        characters += length
        if mark is None:
            continue
        if not text:
            images += 1
        elif length and mark.style:
            styled += (index, mark.style, length)
            if mark.style & model.LINK:
                for _ in range(_INLINE_NAME_DEPTH):
                    if mark.tag == "a" or mark.outer is None:
                        break
                    mark = mark.outer
                if mark != link:
                    link, links = mark, links + 1
                    link_kind = link_kind or _link_kind(mark.attrs.get("href") or "", host)
    return characters, links, link_kind, images


def _link_kind(href: str, host: str) -> int:
    if href.startswith(("http", "//")):
        kind = "local" if host in href[: len(host) + 24] else "external"
    elif href == "#" or href.startswith(("javascript:", "mailto:", "tel:")):
        kind = "action"
    else:
        kind = "fragment" if href.startswith("#") else "local"
    return LINK_KINDS.index(kind)


def _style_shares(styled: list[int], characters: Indexes) -> Floats:
    block, style, length = np.array(styled, np.intp).reshape(-1, 3).T
    counts = [np.bincount(block, length * (style & bit > 0), len(characters)) for bit in STYLES.values()]
    return (np.array(counts) / np.maximum(characters, 1)).T.astype(np.float32)


def _bags(rows: list[tuple[int, ...]]) -> Bags:
    return Bags(np.fromiter(chain.from_iterable(rows), np.intp), np.fromiter(map(len, rows), np.intp))
