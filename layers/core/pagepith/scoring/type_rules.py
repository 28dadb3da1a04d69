"""What each type of page looks like, and what counts as its content."""

import re
from dataclasses import dataclass, replace

from pagepith.options import PageType
from pagepith.scoring.word_lists import read_table


@dataclass(frozen=True)
class TypeRules:
    """The fields are explained in data/page_types.toml."""

    url: re.Pattern[str]
    schema: frozenset[str]
    markers: list[str]
    content: list[str]
    furniture: list[str]
    drop: list[str]
    link_limit: float
    clutter_cost: float
    structured: list[str]
    running_text: bool

    def dialled(self, recall: float) -> "TypeRules":
        """The profile made stricter below 0.5, and laxer above."""
        factor = 4 ** (2 * recall - 1)
        return replace(
            self, clutter_cost=self.clutter_cost / factor, link_limit=self.link_limit ** (1 / factor)
        )


def _read_profiles() -> dict[PageType, TypeRules]:
    table = read_table("page_types")
    always_drop = table.pop("always_drop").split()
    return {
        page_type: TypeRules(  # type: ignore[misc]
            url=re.compile(entry["url"]),
            schema=frozenset(entry["schema"].split()),
            markers=entry.get("markers", "").lower().split(),
            content=entry.get("content", "").lower().split(),
            furniture=entry.get("furniture", "").lower().split(),
            drop=always_drop + entry["drop"].split(),
            link_limit=entry["link_limit"],
            clutter_cost=entry["clutter_cost"],
            structured=entry["structured"].split(),
            running_text=entry.get("running_text", False),
        )
        for page_type, entry in table.items()
    }


TYPE_RULES = _read_profiles()
"""In the order in which their rules are tried, the most specific first."""
