"""The caller's CSS selectors."""

from dataclasses import replace

import numpy as np
from selectolax.lexbor import LexborNode, SelectolaxError

from pagepith.errors import OptionError
from pagepith.page.model import Mark, Page
from pagepith.page.walk import Walk
from pagepith.select.selection import Mask


def without(page: Page, selectors: tuple[str, ...]) -> Page:
    """The page with the matching elements emptied. They stay in the tree, so that XPaths hold."""
    nodes = _matching(page, selectors)
    if not nodes:
        return page
    for node in nodes:
        # An image or a formula has its content in its attributes.
        node.attrs["style"] = "display:none"
        while (child := node.first_child) is not None:
            child.decompose(recursive=False)
    walk = Walk(page.tree)
    return replace(page, blocks=walk.blocks, containers=walk.containers, media=walk.media)


def blocks_matching(page: Page, selectors: tuple[str, ...]) -> Mask:
    """The blocks that lie in a matching element, or hold one."""
    wanted = {node.mem_id for node in _matching(page, selectors)}
    found = np.zeros(len(page.blocks), bool)
    if not wanted:
        return found
    if page.tree.root is not None and page.tree.root.mem_id in wanted:
        return ~found
    for container in page.containers:
        if container.node.mem_id in wanted:
            found[container.lo : container.hi] = True
    seen: dict[int, bool] = {}

    def is_wanted(mark: Mark | None) -> bool:
        path = []
        while mark is not None and id(mark) not in seen and mark.node.mem_id not in wanted:
            path.append(id(mark))
            mark = mark.outer
        answer = mark is not None and seen.get(id(mark), True)
        seen.update(dict.fromkeys(path, answer))
        return answer

    return found | np.array([any(is_wanted(mark) for _, mark in b.pieces) for b in page.blocks], bool)


def _matching(page: Page, selectors: tuple[str, ...]) -> list[LexborNode]:
    nodes = []
    for selector in selectors:
        try:
            nodes += page.tree.css(selector)
        except (SelectolaxError, ValueError) as error:
            raise OptionError(f"{selector!r} is not a CSS selector") from error
    return nodes
