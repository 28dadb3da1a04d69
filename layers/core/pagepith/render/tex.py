"""TeX that a page leaves in its text for MathJax or KaTeX to typeset."""

import re
from collections.abc import Callable

from pagepith.render.nodes import Span

_FORMULA = re.compile(
    r"\$\$(?P<display>[^$]{1,4000}+)\$\$"
    r"|\\\[(?P<bracket>(?:[^\\]|\\[^\[\]]|\\\\\[){1,4000}+)\\\]"
    r"|\\\((?P<paren>(?:[^\\]|\\[^()]){1,1000}+)\\\)"
    r"|(?P<environment>\\begin\{(?:equation|align|gather|multline|eqnarray)\*?\}"
    r"(?:(?!\\(?:begin|end)\{(?:equation|align|gather|multline|eqnarray)\*?\}).){1,4000}+\\end\{\w+\*?\})"
    r"|(?<![\w\\$])\$(?P<dollar>[^\s$][^$\n]{0,300}+)(?<![\s\\])\$(?![\w$])",
    re.DOTALL,
)
_LOOKS_LIKE_TEX = re.compile(r"\\[a-zA-Z]{2}|[_^]\{|[A-Za-z)][_^]\w")
TYPESETTERS = (b"MathJax", b"mathjax", b"katex", b"KaTeX", b"Katex")


def find_formulas(span: Span, page_typesets: Callable[[], bool]) -> list[Span]:
    spans: list[Span] = []
    position = 0
    for found in _FORMULA.finditer(span.text):
        tex = " ".join(found[found.lastgroup or 0].split())
        if tex and (_LOOKS_LIKE_TEX.search(tex) or page_typesets()):
            inline = found.lastgroup in ("paren", "dollar")
            spans.append(span._replace(text=span.text[position : found.start()]))
            spans.append(Span("math" if inline else "display_math", tex, span.style))
            position = found.end()
    spans.append(span._replace(text=span.text[position:]))
    return [span for span in spans if span.text]
