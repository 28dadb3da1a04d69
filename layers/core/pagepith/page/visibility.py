"""Which elements a reader sees, now or after a click."""

import re
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagepith.page.model import Attributes
from pagepith.page.stylesheet import Stylesheet
from pagepith.source.tags import HEADING_TAGS, names

SHOWN, COLLAPSED, HIDDEN = range(3)

HIDING_CLASSES = names("hidden hide d-none is-hidden u-hidden invisible display-none ng-hide")
_SHOWN_ON_SOME_SCREENS = re.compile(
    r":!?(?:block|flex|grid|inline|table|contents|visible|not-sr-only|[\w-]*show)"
    r"|\bd-(?:sm|md|lg|xl|xxl)-(?!none)|\b(?:show|visible)-"
)
_SCREEN_READER_CLASS = re.compile(
    r"(?<![:-])sr-only|isually[-_]?[hH]idden|screen-?reader-(?:text|only)|a-offscreen|element-invisible"
    r"|show-for-sr"
)
# As in Drupal's `field--label-visually_hidden`, which hides the field's label and not the field.
_HIDES_A_PART = re.compile(r"(?:label|title|legend|heading|caption|has|with)[-_](?:vis|screen|sr-)")
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
    r"|(?:left|top|text-indent|margin-left)\s*:\s*-(?:9{3}|\d{4,})(?:px|r?em)"
    r"|clip\s*:\s*rect\(\s*[01](?:px)?[ ,]"
    r"|(?P<flat>(?:max-)?(?:height|width)\s*:\s*[01](?:px)?\s*(?:;|!|$))"
    r"|(?P<tiny>font-size\s*:\s*0(?:px|pt|em)?\s*(?:;|!|$)))",
    re.IGNORECASE,
)
_CLIPPED = re.compile(r"^(?!.*padding).*overflow(?:-y)?\s*:\s*hidden", re.IGNORECASE | re.DOTALL)
_REVEALED_NAME = re.compile(
    r"(?<![a-z])tab(?!l|oo)|accordi|collaps|pane|faq|answer|toggl|expand|more(?![a-z])|spoiler|description"
    r"|disclos|transcript|solution|(?<![a-z])(?:slider?|carousel|full|step|details|specs?|reveal)(?![a-z])"
)
_REVEALING_ATTRIBUTES = names("aria-labelledby x-show x-cloak v-show v-cloak x-collapse data-state data-tab")
_POINTING_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "data-tab", "href")
_POINTERS = '[aria-controls], [data-target], [data-bs-target], [data-tab], a[href^="#"]'
_OVERLAY_NAME = re.compile(r"modal|popup|dialog|cookie|consent|menu|tooltip")
# A wrapper with this much text is hidden only until the page's scripts have loaded.
_WHOLE_PAGE_CHARACTERS = 500
_PASSAGE_CHARACTERS = 600
# What is read ahead and then walked is read twice, so only so many elements are.
_MAX_READ_AHEAD = 20


class Visibility:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._sheet = Stylesheet(tree)
        self.classes = HIDING_CLASSES | {name[1:] for name in self._sheet.candidates if name[0] == "."}
        self.ids = {name[1:] for name in self._sheet.candidates if name[0] == "#"}
        self._read_ahead = 0

    def judge(self, node: LexborNode, attrs: Attributes) -> int:
        classes = attrs.get("class") or ""
        if is_for_screen_readers(classes):
            return HIDDEN
        if "hidden" in attrs or _hidden_by_style(node, attrs.get("style")):
            return COLLAPSED if self._is_revealed(node, attrs) else HIDDEN
        selectors = [f".{name}" for name in classes.split() if name in self.classes]
        if attrs.get("id") in self.ids:
            selectors.append(f"#{attrs['id']}")
        if not selectors or _SHOWN_ON_SOME_SCREENS.search(classes) or "display" in (attrs.get("style") or ""):
            return SHOWN
        switched = any(selector[1:] in HIDING_CLASSES for selector in selectors)
        if not switched and not any(map(self._sheet.never_shows, selectors)):
            return SHOWN
        revealed = self._is_revealed(node, attrs) or (switched and self._is_long_passage(node, attrs))
        return COLLAPSED if revealed else HIDDEN

    def _is_revealed(self, node: LexborNode, attrs: Attributes) -> bool:
        """Whether a hidden element is content that a click or a script brings out."""
        if node.first_child is None:
            return False
        name = element_name(attrs)
        role = attrs.get("role")
        if role in ("dialog", "alertdialog", "menu", "tooltip", "alert"):
            return False
        if attrs.get("hidden") == "until-found" or role in ("tabpanel", "region"):
            return True
        if _REVEALED_NAME.search(name) or self._wraps_the_page(node):
            return True
        if _OVERLAY_NAME.search(name):
            return False
        parent = node.parent
        return (
            not _REVEALING_ATTRIBUTES.isdisjoint(attrs)
            or bool(parent and node.tag != "span" and _REVEALED_NAME.search(element_name(parent.attributes)))
            or _follows_a_toggle(node)
            or (bool(attrs.get("id")) and attrs["id"] in self._pointed_at)
        )

    def _wraps_the_page(self, node: LexborNode) -> bool:
        if self._read_ahead >= _MAX_READ_AHEAD or node.tag not in ("div", "main", "article", "section"):
            return False
        if node.css_first("h1, main") is None:
            return False
        self._read_ahead += 1
        return len(node.text()) > _WHOLE_PAGE_CHARACTERS

    def _is_long_passage(self, node: LexborNode, attrs: Attributes) -> bool:
        """Scripts switch classes like `hidden` on and off, and a long passage is there to be switched on."""
        if (
            self._read_ahead >= _MAX_READ_AHEAD
            or _OVERLAY_NAME.search(element_name(attrs))
            or "role" in attrs
        ):
            return False
        passages = [node] if node.tag in ("p", "span") else node.css("p")
        is_long = sum(len(passage.text(strip=True)) for passage in passages[:50]) > _PASSAGE_CHARACTERS
        self._read_ahead += is_long
        return is_long

    @cached_property
    def _pointed_at(self) -> set[str]:
        pointers = [node.attributes for node in self._tree.css(_POINTERS)]
        targets = (attrs.get(name) or "" for attrs in pointers for name in _POINTING_ATTRIBUTES)
        return {name.removeprefix("#") for target in targets for name in target.split()}


def is_for_screen_readers(classes: str) -> bool:
    # Asked of every class attribute, and these substrings are several times as fast as the pattern.
    hinted = "-only" in classes or "isually" in classes or "screen" in classes or "t-invisible" in classes
    if not (hinted or "-sr" in classes) or "not-sr-only" in classes:
        return False
    return any(
        _SCREEN_READER_CLASS.search(name) and not _HIDES_A_PART.search(name) for name in classes.split()
    )


def element_name(attrs: Attributes) -> str:
    return f"{attrs.get('class') or ''} {attrs.get('id') or ''}".lower()


def _hidden_by_style(node: LexborNode, style: str | None) -> bool:
    for found in _HIDING_STYLE.finditer(style or ""):
        if found["flat"]:
            hides = _CLIPPED.search(found.string) is not None
        elif found["tiny"]:
            # On a wrapper, a zero font size only closes the gaps between children that set their own.
            hides = next(node.iter(), None) is None
        else:
            hides = True
        if hides:
            return True
    return False


def _follows_a_toggle(node: LexborNode) -> bool:
    before = node.prev
    if before is not None and before.tag == "-text":
        before = before.prev
    if before is None or not before.is_element_node:
        return False
    if before.tag in HEADING_TAGS and (inner := next(before.iter(), None)) and inner.is_element_node:
        before = inner
    attrs = before.attributes
    return before.tag in ("button", "dt") or "aria-expanded" in attrs or "onclick" in attrs
