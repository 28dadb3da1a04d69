"""Where an element stands in the parsed page."""

import re

from selectolax.lexbor import LexborNode

from pagepith.page.model import Page

_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


class XPaths:
    """Absolute paths such as `/html/body/div[2]/p`. Each parent's children are numbered once."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._steps: dict[int, str] = {}

    def of(self, container: int, most_steps: int | None = None) -> str:
        """With `most_steps`, a longer path is cut to its end, and begins with an ellipsis."""
        node = self._page.containers[container].node
        steps: list[str] = []
        while (parent := node.parent) is not None:
            if len(steps) == most_steps:
                return "…/" + "/".join(reversed(steps))
            if node.is_element_node:
                if node.mem_id not in self._steps:
                    self._number_children(parent)
                steps.append(self._steps.get(node.mem_id, "*"))
            node = parent
        return "/" + "/".join(reversed(steps))

    def holding(self, containers: list[int]) -> str:
        """The path of the innermost container that holds all of these."""
        # Containers are in document order, so the last one's first ancestor at or before the first holds all.
        first, index = min(containers), max(containers)
        while index > first:
            index = self._page.containers[index].parent
        return self.of(index)

    def _number_children(self, parent: LexborNode) -> None:
        children = [child for child in parent.iter() if child.is_element_node]
        by_name: dict[str, list[int]] = {}
        for position, child in enumerate(children, 1):
            name = child.tag or ""
            if _PLAIN_NAME.fullmatch(name):
                by_name.setdefault(name, []).append(child.mem_id)
            else:
                self._steps[child.mem_id] = f"*[{position}]"
        for name, namesakes in by_name.items():
            for position, identity in enumerate(namesakes, 1):
                self._steps[identity] = f"{name}[{position}]" if len(namesakes) > 1 else name
