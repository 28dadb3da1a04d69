"""Which elements a reader sees, now or after a click."""

import re

from selectolax.lexbor import LexborNode

from pagepith.page.model import Attributes

SHOWN, COLLAPSED, HIDDEN = range(3)

_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SCREEN_READER_CLASS = re.compile(r"sr-only|visually-?hidden|screen-reader-text")
_REVEALED_NAME = re.compile(
    r"tab(?!le)|accordion|collaps|panel|faq|answer|toggle|expand|more|spoiler|description", re.IGNORECASE
)
_STREAMED_ID = re.compile(r"S:[0-9a-f]+")
# A wrapper with this much text is hidden only until the page's scripts have loaded.
_WHOLE_PAGE_CHARACTERS = 3000


def visibility(node: LexborNode, attrs: Attributes) -> int:
    style = attrs.get("style")
    classes = attrs.get("class") or ""
    if "hidden" not in attrs and not (style and _HIDING_STYLE.search(style)):
        return HIDDEN if classes and _SCREEN_READER_CLASS.search(classes) else SHOWN
    name = attrs.get("id") or ""
    revealed = (
        attrs.get("hidden") == "until-found"
        or attrs.get("role") in ("tabpanel", "region")
        or "aria-labelledby" in attrs
        or _STREAMED_ID.fullmatch(name)
        or _REVEALED_NAME.search(f"{classes} {name}")
        or (node.css_first("h1") is not None and len(node.text()) > _WHOLE_PAGE_CHARACTERS)
    )
    return COLLAPSED if revealed else HIDDEN
