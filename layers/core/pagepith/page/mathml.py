"""TeX for MathML that comes with none."""

from selectolax.lexbor import LexborNode

from pagepith.lazy import regex
from pagepith.source.tags import names

TEX_ESCAPES = str.maketrans({**{c: f"\\{c}" for c in "{}%#&_$"}, "\\": r"\backslash "}) | dict.fromkeys(
    range(0x2061, 0x2065)  # invisible operators
)
MAX_DEPTH = 60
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
_BARS = ("¯", "‾", "―", "—", "−", "-", "\u0304", "\u0305", "\u0332", r"\_")
_ACCENTS = {
    "mover": dict.fromkeys(_BARS, "overline")
    | dict.fromkeys("^ˆ\u0302", "hat")
    | dict.fromkeys("~˜\u0303", "tilde")
    | dict.fromkeys("→\u20d7", "vec")
    | dict.fromkeys(".˙\u0307", "dot")
    | dict.fromkeys("¨\u0308", "ddot")
    | {"⏞": "overbrace"},
    "munder": dict.fromkeys(_BARS, "underline") | {"⏟": "underbrace"},
}
_ENCLOSURES = {
    "top": r"\overline{{{}}}",
    "bottom": r"\underline{{{}}}",
    "left": r"\left|{}\right.",
    "right": r"\left.{}\right|",
    "radical": r"\sqrt{{{}}}",
    "longdiv": r"\overline{{){}}}",
    "actuarial": r"\overline{{{}|}}",
    "updiagonalstrike": r"\cancel{{{}}}",
    "downdiagonalstrike": r"\bcancel{{{}}}",
    "horizontalstrike": r"\cancel{{{}}}",
    **dict.fromkeys(("box", "roundedbox", "circle"), r"\boxed{{{}}}"),
}
_VARIANTS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}
_FUNCTIONS = names("sin cos tan cot sinh cosh tanh arcsin arccos arctan exp log ln lim max min det gcd")
_NO_THICKNESS = regex(r"0*\.?0+[a-z%]*")
_STACK = r"\genfrac{}{}{0pt}{}"


def to_tex(node: LexborNode, depth: int = 0) -> str:
    tag, attrs = node.tag or "", node.attributes
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    children = [child for child in node.iter() if child.is_element_node] if depth < MAX_DEPTH else []
    if not children:
        return _token(tag, node.text().strip().translate(TEX_ESCAPES), attrs.get("mathvariant"))
    parts = [to_tex(child, depth + 1) for child in children]
    if tag == "mfrac" and _NO_THICKNESS.fullmatch((attrs.get("linethickness") or "")[:9]):
        return _STACK + "".join(f"{{{part}}}" for part in parts)
    if tag in _ACCENTS and (accent := _ACCENTS[tag].get(parts[-1])):
        return rf"\{accent}{{{parts[0]}}}"
    if tag in _LAYOUTS:
        if tag.startswith("msu") and children[0].tag in ("msub", "msup", "msubsup", "mfrac"):
            parts[0] = f"{{{parts[0]}}}"
        return _LAYOUTS[tag].format(*parts, "", "", "")
    match tag:
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr" | "mlabeledtr":
            return " & ".join(parts)
        case "mfenced":
            return _row(_fenced(parts, attrs))
        case "menclose":
            return _enclosed("".join(parts), attrs.get("notation") or "longdiv")
        case "mmultiscripts":
            return _with_scripts(parts, [child.tag for child in children])
        case "maction":
            return parts[0]
    return _row(parts)


def _token(tag: str, text: str, variant: str | None) -> str:
    if tag == "mspace":
        return r"\, "
    if tag == "mtext" and text:
        return rf"\text{{{text}}}"
    if text in _FUNCTIONS:
        return rf"\{text} "
    return rf"\{_VARIANTS[variant]}{{{text}}}" if variant in _VARIANTS else text


def _row(parts: list[str]) -> str:
    """Two terms with no line between them, in parentheses, are a binomial."""
    written: list[str] = []
    for part in parts:
        if part == ")" and len(written) > 1 and written[-2] == "(" and written[-1].startswith(_STACK):
            written[-2:] = [r"\binom" + written[-1].removeprefix(_STACK)]
        else:
            written.append(part)
    return "".join(written)


def _fenced(parts: list[str], attrs: dict[str, str | None]) -> list[str]:
    opener, closer = (
        (attrs.get(name, usual) or "").translate(TEX_ESCAPES)
        for name, usual in (("open", "("), ("close", ")"))
    )
    separators = (attrs.get("separators", ",") or "").replace(" ", "")
    fenced = [opener, parts[0]]
    for index, part in enumerate(parts[1:]):
        fenced += [f"{separators[index : index + 1] or separators[-1:]} ".translate(TEX_ESCAPES), part]
    return [*fenced, closer]


def _enclosed(tex: str, notations: str) -> str:
    for notation in dict.fromkeys(notations.split()):
        tex = _ENCLOSURES.get(notation, "{}").format(tex)
    return tex


def _with_scripts(parts: list[str], tags: list[str | None]) -> str:
    """Pairs of a subscript and a superscript follow the base, and then those that stand before it."""

    def scripts(pairs: list[str]) -> str:
        return "".join(f"{'_^'[index % 2]}{{{part}}}" for index, part in enumerate(pairs) if part)

    split = tags.index("mprescripts") if "mprescripts" in tags else len(parts)
    earlier = scripts(parts[split + 1 :])
    return f"{'{}' if earlier else ''}{earlier}{parts[0]}{scripts(parts[1:split])}"
