"""Controls that sit inside content but are not of it: permalinks, line numbers, copy buttons, icons."""

import re
from itertools import islice
from operator import attrgetter

from selectolax.lexbor import LexborNode

from pagepith.page.model import Attributes
from pagepith.source.tags import names

WIDGET_CLASSES = names(
    "mw-editsection editsection mw-cite-backlink footnote-backref footnote-back reversefootnote "
    "footnote-return data-footnote-backref backrefs line-numbers-rows copybtn copy-button copy-code-button "
    "copy-btn btn-copy code-copy md-clipboard clipboard-button material-icons material-icons-outlined "
    "material-icons-round material-symbols-outlined material-symbols-rounded material-symbols-sharp "
    "MathJax_Preview tooltiptext"
)
NARROW_SCREEN_CLASSES = names("sm:hidden md:hidden lg:hidden d-sm-none d-md-none d-lg-none visible-xs")
PERMALINK_CLASSES = names(
    "headerlink hash-link header-anchor heading-anchor anchor-link anchorjs-link permalink"
)
GUTTER_CLASSES = names(
    "lineno linenos linenodiv line-number line-numbers line-numbers-wrapper linenumber line-num ln lnt "
    "line-no gutter rouge-gutter hljs-ln-numbers blob-num crayon-nums cm-gutters "
    "CodeMirror-gutter-wrapper pre-numbering"
)
_PERMALINK_TEXT = re.compile(
    r"[\s\u200b]*(?:[#¶§🔗⚓∞\ue000-\uf8ff]\ufe0f?|permalink|copy link|link to this \w+|anchor)"
    r"[\s\u200b]*",
    re.IGNORECASE,
)
_BACKLINK_TEXT = re.compile(r"\s*[↩↑^⤴][\ufe0e\ufe0f]?\s*")
_NUMBERS = re.compile(r"[\d\s.:|]*")
_GUTTER_HINT = re.compile(r"line-?n[ou]|ln-n|select-none|user-select\s*:\s*none")
_WIDE_ONLY = re.compile(r"(?<!\S)(?:hidden|d-none|hidden-xs)(?!\S)")
_NOTE_REFERENCE = re.compile(r"footnote|noteref")
_GLANCED_NODES = 16


def is_permalink(node: LexborNode) -> bool:
    return _PERMALINK_TEXT.fullmatch(glance(node)) is not None


def is_backlink(node: LexborNode) -> bool:
    return _BACKLINK_TEXT.fullmatch(glance(node)) is not None


def is_gutter(node: LexborNode) -> bool:
    text = glance(node)
    return bool(text.strip()) and _NUMBERS.fullmatch(text) is not None


def is_beside_code(node: LexborNode, tag: str, attrs: Attributes) -> bool:
    """Whether an element inside a code block is a button, the bar that holds one, or a line's number."""
    if tag == "div" and (last := node.last_child) is not None and last.tag == "button":
        return node.prev is None and node.next is not None and "\n" not in glance(node).strip()
    hinted = _GUTTER_HINT.search(f"{attrs.get('class')} {attrs.get('style')}")
    return tag == "button" or (hinted is not None and is_gutter(node))


def is_narrow_copy(node: LexborNode) -> bool:
    """Whether an element for narrow screens repeats the one beside it, or shortens it: `Mon` by `Monday`."""
    for step in (attrgetter("prev"), attrgetter("next")):
        other = step(node)
        if other is not None and other.is_empty_text_node:
            other = step(other)
        wide = other is not None and _WIDE_ONLY.search(other.attributes.get("class") or "")
        if wide and (node.tag == "span" or glance(node).split() == glance(other).split() != []):
            return True
    return False


def is_note_reference(link: Attributes) -> bool:
    return _NOTE_REFERENCE.search(f"{link.get('class')} {link.get('role')}") is not None


def is_small(node: LexborNode) -> bool:
    """Whether a glance sees all of the element."""
    return next(islice(node.traverse(include_text=True), _GLANCED_NODES, None), None) is None


def glance(node: LexborNode) -> str:
    """The text of an element's first few nodes, so that a check costs the same on any element."""
    return "".join([n.text_content or "" for n in islice(node.traverse(include_text=True), _GLANCED_NODES)])
