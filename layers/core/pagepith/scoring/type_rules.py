"""What each type of page looks like, and what counts as its content."""

import re
from dataclasses import dataclass

from pagepith.options import PageType
from pagepith.scoring.vocabulary import ALWAYS_DROPPED, PAGE_TYPE_RULES, role_bits


@dataclass(frozen=True)
class TypeRules:
    """The fields are explained in data/page_types.toml. Roles are held as their bits."""

    url: re.Pattern[str]
    schema: frozenset[str]
    marker: int
    drop: int
    link_limit: float
    clutter_cost: float
    structured: list[str]
    running_text: bool


TYPE_RULES: dict[PageType, TypeRules] = {
    page_type: TypeRules(  # type: ignore[misc]
        url=re.compile(entry["url"]),
        schema=frozenset(entry["schema"].split()),
        marker=role_bits(f"{page_type}_marker"),
        drop=role_bits(*ALWAYS_DROPPED, *entry["drop"].split(), "type_furniture"),
        link_limit=entry["link_limit"],
        clutter_cost=entry["clutter_cost"],
        structured=entry["structured"].split(),
        running_text=entry.get("running_text", False),
    )
    for page_type, entry in PAGE_TYPE_RULES.items()
}
