"""Where an element stands in the parsed page."""

from selectolax.lexbor import LexborNode

from pagepith.lazy import regex
from pagepith.page._core import Siblings
from pagepith.page.model import Page

_PLAIN_NAME = regex(r"[A-Za-z][A-Za-z0-9_-]*")


class XPaths:
    """Absolute paths such as `/html/body/div[2]/p`."""

    def __init__(self, page: Page) -> None:
        self._page, self._siblings = page, Siblings(page.table)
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
                    self._steps[node.mem_id] = self._step_to(node)
                steps.append(self._steps[node.mem_id])
            node = parent
        return "/" + "/".join(reversed(steps))

    def holding(self, containers: list[int]) -> str:
        """The path of the innermost container that holds all of these."""
        # Containers are in document order, so the last one's first ancestor at or before the first holds all.
        first, index = min(containers), max(containers)
        while index > first:
            index = self._page.containers[index].parent
        return self.of(index)

    def _step_to(self, element: LexborNode) -> str:
        position, ordinal = self._siblings.place_of(element)
        if not _PLAIN_NAME.fullmatch(name := element.tag or ""):
            return f"*[{position}]"
        return f"{name}[{ordinal}]" if ordinal else name
