"""Controls that sit inside content but are not of it: permalinks, line numbers, copy buttons, icons."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from pagepith.page.tags import names

WIDGET_CLASSES = names(
    "mw-editsection editsection mw-cite-backlink footnote-backref footnote-back reversefootnote "
    "footnote-return data-footnote-backref backrefs line-numbers-rows copybtn copy-button copy-code-button "
    "copy-btn btn-copy code-copy md-clipboard clipboard-button material-icons material-icons-outlined "
    "material-icons-round material-symbols-outlined material-symbols-rounded material-symbols-sharp "
    "MathJax_Preview"
)
PERMALINK_CLASSES = names(
    "headerlink hash-link header-anchor heading-anchor anchor-link anchorjs-link permalink"
)
GUTTER_CLASSES = names(
    "lineno linenos linenodiv line-number line-numbers line-numbers-wrapper linenumber line-num ln lnt "
    "gutter rouge-gutter hljs-ln-numbers blob-num crayon-nums cm-gutters "
    "CodeMirror-gutter-wrapper pre-numbering"
)
_PERMALINK_TEXT = re.compile(
    r"[\s\u200b]*(?:[#¶§🔗⚓∞\ue000-\uf8ff]\ufe0f?|permalink|link to this \w+|anchor)[\s\u200b]*",
    re.IGNORECASE,
)
_BACKLINK_TEXT = re.compile(r"\s*[↩↑^⤴][\ufe0e\ufe0f]?\s*")
_NUMBERS = re.compile(r"[\d\s.:|]*")
_GLANCED_NODES = 16


def is_permalink(node: LexborNode) -> bool:
    return _PERMALINK_TEXT.fullmatch(glance(node)) is not None


def is_backlink(node: LexborNode) -> bool:
    return _BACKLINK_TEXT.fullmatch(glance(node)) is not None


def is_gutter(node: LexborNode) -> bool:
    text = glance(node)
    return bool(text.strip()) and _NUMBERS.fullmatch(text) is not None


def is_small(node: LexborNode) -> bool:
    """Whether a glance sees all of the element."""
    return next(islice(node.traverse(include_text=True), _GLANCED_NODES, None), None) is None


def glance(node: LexborNode) -> str:
    """The text of an element's first few nodes, so that a check costs the same on any element."""
    return "".join([n.text_content or "" for n in islice(node.traverse(include_text=True), _GLANCED_NODES)])
