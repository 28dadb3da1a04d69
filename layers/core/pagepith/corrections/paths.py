"""Where each block stands in its page's markup, as hashes that are the same on every page of a template.

Stored corrections hold these hashes, so their meaning may not change.
"""

import re
from collections import Counter
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from pagepith.page.model import Container, Page
from pagepith.scoring.layout import Layout
from pagepith.sites.profile import Hashes

# A word with a digit in it is usually one page's own, or changes with each build of the site.
_NUMBERED = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]*+\d[A-Za-z0-9]*+")
_LONGEST_NAME = 80
_TAIL_STEPS = 3
_NAMED_AFTER_THEIR_TEXT = ("dt", "h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(frozen=True)
class Paths:
    path: Hashes
    """For each block: the tag, id and first class of every element around it, and whether it is a link."""
    place: Hashes
    """The same, with which of its like siblings each of those elements is."""
    tail: Hashes
    """The path's last few steps."""
    identity: Hashes
    """Its path and its text, and how many blocks before it have both."""
    container: np.ndarray
    """The innermost one's index among those below."""
    container_paths: Hashes
    parents: np.ndarray


def read_paths(page: Page, layout: Layout) -> Paths:
    paths, places, parents = [0], [0], [-1]
    tails: list[tuple[int, ...]] = [()]
    siblings: Counter[tuple[int, int]] = Counter()
    for container in page.containers[1:]:
        parent, step = container.parent, _step(container)
        # Paragraphs are as many as the page has, but the columns of a layout keep their order.
        is_region = container.hi - container.lo > 1
        siblings[parent, step] += is_region
        paths.append(_joined(paths[parent], step))
        places.append(_joined(places[parent], step + siblings[parent, step] * is_region))
        tails.append((*tails[parent][1 - _TAIL_STEPS :], step))
        parents.append(parent)
    containers = np.array([block.container for block in page.blocks])
    is_link = layout.share_in("link") > 0.8
    path, place, tail = (
        np.array(hashes, np.uint32)[containers] + is_link
        for hashes in (paths, places, [_hash(str(steps)) for steps in tails])
    )
    earlier: Counter[int] = Counter()
    identities = []
    for key in map(_joined, path.tolist(), map(_hash, page.table.texts())):
        identities.append(_joined(key, earlier[key]))
        earlier[key] += 1
    identity, container_paths = np.array(identities, np.uint32), np.array(paths, np.uint32)
    return Paths(path, place, tail, identity, containers, container_paths, np.array(parents))


def _step(container: Container) -> int:
    attrs, tag = container.attrs, container.tag
    first_class = next(iter(attrs.get("class", "")[:_LONGEST_NAME].split()), "")
    # Manuals give each section and heading an id made from its words. A class says more.
    has_own_id = tag in _NAMED_AFTER_THEIR_TEXT or (tag == "section" and first_class)
    name = "" if has_own_id else attrs.get("id", "")[:_LONGEST_NAME]
    return _hash(tag + _NUMBERED.sub("", f" {name} {first_class}"))


def _joined(outer: int, step: int) -> int:
    return crc32(step.to_bytes(8), outer)


def _hash(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
