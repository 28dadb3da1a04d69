"""Where each block stands in its page's markup, as hashes that are the same on every page of a template.

Stored corrections hold these hashes, so their meaning may not change.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np

from pagepith.page.model import Container, Page
from pagepith.scoring.layout import Layout
from pagepith.sites.profile import Hashes

# A word with a digit in it is usually one page's own, or changes with each build of the site.
_NUMBERED = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]*+\d[A-Za-z0-9]*+")
_LONGEST_NAME = 80
_NAMED_AFTER_THEIR_TEXT = ("dt", "h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(frozen=True)
class Paths:
    path: Hashes
    """For each block: the tag, id and first class of every element around it, and whether it is a link."""
    place: Hashes
    """The same, with which of its like siblings each of those elements is."""
    loose_path: Hashes
    """The path without ids, in which a section inside a like section counts as the outer one."""
    identity: Hashes
    """Its path and its text, and how many blocks before it have both."""
    container: np.ndarray
    """The innermost one's index among those below."""
    container_paths: Hashes
    """Their loose paths."""
    parents: np.ndarray
    container_kinds: Hashes
    """The tag and first class of each, or 0 if it has no class."""
    strict_container_paths: Hashes | None = None
    """Read from a page, and never stored."""

    def strict(self) -> "Paths":
        """With paths in place of loose paths, to compare with a version 1 correction, which has no others."""
        assert self.strict_container_paths is not None
        return replace(self, loose_path=self.path, container_paths=self.strict_container_paths)


def read_paths(page: Page, layout: Layout) -> Paths:
    paths, places, loose_paths, kinds, parents = [0], [0], [0], [0], [-1]
    # For each container: the loose path of each step around it that may nest in itself.
    nesting: list[dict[int, int]] = [{}]
    siblings: Counter[tuple[int, int]] = Counter()
    for container in page.containers[1:]:
        parent, (step, loose_step, has_class) = container.parent, _steps(container)
        # Paragraphs are as many as the page has, but the columns of a layout keep their order.
        is_region = container.hi - container.lo > 1
        siblings[parent, step] += is_region
        paths.append(_joined(paths[parent], step))
        places.append(_joined(places[parent], step + siblings[parent, step] * is_region))
        around = nesting[parent]
        loose_paths.append(around.get(loose_step) or _joined(loose_paths[parent], loose_step))
        may_nest = has_class or container.tag == "section"
        nesting.append({**around, loose_step: loose_paths[-1]} if may_nest else around)
        kinds.append(loose_step * has_class)
        parents.append(parent)
    containers = np.array([block.container for block in page.blocks])
    is_link = layout.share_in("link") > 0.8
    strict, by_place, loose = (np.array(hashes, np.uint32) for hashes in (paths, places, loose_paths))
    path, place, loose_path = (hashes[containers] + is_link for hashes in (strict, by_place, loose))
    identity = _identities(path, page.table.texts())
    return Paths(
        path,
        place,
        loose_path,
        identity,
        containers,
        loose,
        np.array(parents),
        np.array(kinds, np.uint32),
        strict,
    )


def _steps(container: Container) -> tuple[int, int, bool]:
    """Its step in a path and in a loose path, and whether it has a class."""
    attrs, tag = container.attrs, container.tag
    first_class = next(iter(attrs.get("class", "")[:_LONGEST_NAME].split()), "")
    # Manuals give each section and heading an id made from its words. A class says more.
    has_own_id = tag in _NAMED_AFTER_THEIR_TEXT or (tag == "section" and first_class)
    name = "" if has_own_id else attrs.get("id", "")[:_LONGEST_NAME]
    step, kind = _NUMBERED.sub("", f" {name} {first_class}"), _NUMBERED.sub("", first_class)
    return _hash(tag + step), _hash(f"{tag} {kind}"), bool(kind)


def _identities(path: Hashes, texts: list[str]) -> Hashes:
    earlier: Counter[int] = Counter()
    identities = []
    for key in map(_joined, path.tolist(), map(_hash, texts)):
        identities.append(_joined(key, earlier[key]))
        earlier[key] += 1
    return np.array(identities, np.uint32)


def _joined(outer: int, step: int) -> int:
    return crc32(step.to_bytes(8), outer)


def _hash(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
