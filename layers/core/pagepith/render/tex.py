"""TeX in Markdown, and the names of the libraries that typeset it in a page."""

import re

from pagepith.lazy import regex

TYPESETTERS = (b"MathJax", b"mathjax", b"katex", b"KaTeX", b"Katex")
# An escaped character is matched only so that it is passed over.
_DELIMITER = regex(r"\\.|(?P<bare>[`$]|\\$)")
# TeX ignores spaces, and a space keeps each of these from being markup in a viewer without TeX.
_MARKUP = regex(r"<(?=\S)|\](?=[(\[:])|\[(?=\^)|&(?=#?\w+;)|~(?=~)|\*(?:(?<![^\W_]\*)(?! )|(?=[^\W_]))")


def safe_tex(tex: str) -> str:
    if "`" in tex or "$" in tex or tex.endswith(("\\", "\\\n")):
        tex = _DELIMITER.sub(lambda found: f"\\{found['bare']}" if found["bare"] else found[0], tex)
    return _MARKUP.sub(_with_space, tex).replace("\\`", "\\' ").strip()


def _with_space(markup: re.Match[str]) -> str:
    return f"{markup[0]} "
