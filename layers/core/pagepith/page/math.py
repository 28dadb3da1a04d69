"""Formulas as TeX, from MathML and from what KaTeX, MathJax and MediaWiki leave in a page."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from pagepith.source.tags import names

_DISPLAY_STYLE = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)
_TEX_ESCAPES = str.maketrans({**{c: f"\\{c}" for c in "{}%#&_$"}, "\\": r"\backslash "}) | dict.fromkeys(
    range(0x2061, 0x2065)  # invisible operators
)
_LAYOUTS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
}
_FUNCTIONS = names("sin cos tan cot sinh cosh tanh arcsin arccos arctan exp log ln lim max min det gcd")
_MAX_DEPTH = 60


class Formula(NamedTuple):
    tex: str
    display: bool


def read_formula(node: LexborNode) -> Formula | None:
    """Of a MathML element, of one that holds it, or of the script in which MathJax 2 keeps the source."""
    if node.tag == "script":
        return Formula(_one_line(node.text()), "display" in (node.attributes["type"] or ""))
    math = node if node.tag == "math" else node.css_first("math")
    if math is None:
        return None
    attrs = math.attributes
    annotation = math.css_first('annotation[encoding*="tex" i]:not([encoding^="text" i])')
    tex = annotation.text() if annotation else attrs.get("alttext") or _from_mathml(math, 0)
    if wrapped := _DISPLAY_STYLE.fullmatch(tex.strip()):
        tex = wrapped[1]
    display = attrs.get("display") == "block" or "katex-display" in (node.attributes.get("class") or "")
    return Formula(_one_line(tex), display)


def _one_line(tex: str) -> str:
    tex = tex.replace("% <![CDATA[", "").replace("%]]>", "")
    return " ".join(re.sub(r"(?<!\\)%.*+\n", " ", tex).split() if "\n" in tex else tex.split())


def _from_mathml(node: LexborNode, depth: int) -> str:
    tag = node.tag
    if tag in ("annotation", "annotation-xml", "mphantom") or not node.is_element_node:
        return ""
    children = list(node.iter()) if depth < _MAX_DEPTH else []
    if not children:
        text = node.text().strip().translate(_TEX_ESCAPES)
        if tag == "mtext" and text:
            return rf"\text{{{text}}}"
        return rf"\{text} " if tag == "mi" and text in _FUNCTIONS else text
    parts = [_from_mathml(child, depth + 1) for child in children if child.is_element_node]
    if tag in _LAYOUTS:
        return _LAYOUTS[tag].format(*parts, "", "", "")
    if tag == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    if tag == "mfenced":
        return f"({', '.join(parts)})"
    return (" & " if tag == "mtr" else "").join(parts)
