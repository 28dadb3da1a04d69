"""Formulas as TeX, from MathML, from pictures, and from what KaTeX, MathJax and MediaWiki leave in a page."""

import re
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from selectolax.lexbor import LexborNode

from pagepith.lazy import regex
from pagepith.page.mathml import MAX_DEPTH, TEX_ESCAPES, to_tex

_DISPLAY_STYLE = regex(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)
_SOURCE_ATTRIBUTES = (
    "data-math",
    "data-latex",
    "data-tex",
    "data-formula",
    "data-expr",
    "data-equation-content",
)
_SETTINGS = ("true", "false", "inline", "display", "block", "katex", "mathjax")
_WRAPPERS_ASKED = 3
_DELIMITERS = (("$$", "$$", True), (r"\[", r"\]", True), (r"\(", r"\)", False), ("$", "$", False))
_DISPLAY_NAME = regex(r"display|block|Dsp|center")
_TEX_IN_ADDRESS = regex(r"[?&](?:latex|chl|tex|math)=(?P<value>[^&]+)|(?:latex|tex\.cgi)\?(?P<query>.+)")
_NO_FORMULA = regex(r"|equation|formula|math|latex|rendered by .*|.*\.(?:png|gif|svg|jpg)", re.IGNORECASE)


class Formula(NamedTuple):
    tex: str
    display: bool


def read_formula(node: LexborNode) -> Formula | None:
    """Of MathML or what holds it, a typeset or drawn formula, or the script where MathJax 2 keeps one."""
    if node.tag == "script":
        return Formula(_one_line(node.text()), "display" in (node.attributes["type"] or ""))
    display = _is_displayed(node)
    if node.tag == "img":
        return _formula(_tex_of_picture(node), display)
    math = node if node.tag == "math" else node.css_first("math")
    if math is None:
        return _formula(_tex_of_typeset(node), display)
    attrs = math.attributes
    annotation = math.css_first('annotation[encoding*="tex" i]:not([encoding^="text" i])')
    tex = annotation.text() if annotation else attrs.get("alttext") or _declared_tex(node) or to_tex(math)
    return _formula(tex, attrs.get("display") == "block" or "katex-display" in _classes(node))


def _formula(tex: str, display: bool) -> Formula:
    tex = tex.strip()
    for opener, closer, is_display in _DELIMITERS:
        if tex.startswith(opener) and tex.endswith(closer) and len(tex) > 2 * len(opener):
            tex, display = tex[len(opener) : -len(closer)], display or is_display
            break
    if wrapped := _DISPLAY_STYLE.fullmatch(tex):
        tex = wrapped[1]
    return Formula(_one_line(tex), display)


def _one_line(tex: str) -> str:
    tex = tex.replace("% <![CDATA[", "").replace("%]]>", "")
    return " ".join(re.sub(r"(?<!\\)%.*+\n", " ", tex).split() if "\n" in tex else tex.split())


def _classes(node: LexborNode) -> str:
    return node.attributes.get("class") or ""


def _is_displayed(node: LexborNode) -> bool:
    return (
        node.tag == "div"
        or node.attributes.get("display") == "true"
        or bool(_DISPLAY_NAME.search(_classes(node)))
    )


def _declared_tex(node: LexborNode) -> str:
    attrs = node.attributes
    return next(filter(None, map(attrs.get, _SOURCE_ATTRIBUTES)), "")


def _tex_of_picture(image: LexborNode) -> str:
    if declared := _declared_tex(image):
        return declared
    attrs = image.attributes
    description = (attrs.get("alt") or "").removeprefix("LaTeX:").strip()
    if not _NO_FORMULA.fullmatch(description):
        return description
    found = _TEX_IN_ADDRESS.search(attrs.get("src") or "")
    if found is None:
        return ""
    return unquote_plus(found["value"]) if found["value"] else unquote(found["query"]).replace("&space;", " ")


def _tex_of_typeset(node: LexborNode) -> str:
    """From an attribute of it, of a wrapper that holds nothing else, or of MathJax's root inside it."""
    wrapper = node
    for _ in range(_WRAPPERS_ASKED):
        if (tex := _declared_tex(wrapper)) and tex.lower() not in _SETTINGS:
            return tex
        if wrapper.parent is None or wrapper.prev or wrapper.next or not wrapper.parent.is_element_node:
            break
        wrapper = wrapper.parent
    if node.tag == "mjx-container":
        root = node.css_first("[data-latex]")
        return _declared_tex(root) if root else ""
    return _from_katex(node, 0) if "katex" in _classes(node) and node.css_first(".katex-html") else ""


def _from_katex(node: LexborNode, depth: int) -> str:
    """KaTeX stacks the parts of a fraction, and scripts, from the bottom up."""
    if not node.is_element_node or depth == MAX_DEPTH:
        return (node.text() or "").replace("\u200b", "").translate(TEX_ESCAPES)
    classes = _classes(node).split()
    if not {"mfrac", "msupsub"}.isdisjoint(classes) and (stack := node.css_first(".vlist")):
        parts = [part for layer in stack.iter() if (part := _from_katex(layer, depth + 1))]
        if len(parts) == 2:
            lower, upper = parts
            return rf"\frac{{{upper}}}{{{lower}}}" if "mfrac" in classes else f"_{{{lower}}}^{{{upper}}}"
        is_lowered = node.first_child is not None and "vlist-t2" in _classes(node.first_child)
        return f"{'_' if is_lowered else '^'}{{{''.join(parts)}}}"
    inner = "".join(_from_katex(child, depth + 1) for child in node.iter(include_text=True))
    return rf"\sqrt{{{inner}}}" if "sqrt" in classes else inner
