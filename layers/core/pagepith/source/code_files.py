"""Telling stylesheets, scripts and JSON from text."""

import re

from pagepith.lazy import regex

_SAMPLE_BYTES = 16_384
_MAX_PROSE_SHARE = 0.1
_LEAST_PUNCTUATION_SHARE = 0.02

_DECLARED = {"a stylesheet": "text/css", "a script": "(?:java|ecma)script", "JSON": r"[/+](?:x-nd)?json\b"}
_LEADING_COMMENTS = regex(rb"(?:\s++|/\*(?:[^*]++|\*(?!/))*+\*/|(?://|#!)[^\n]*+){0,2000}+")
_COMMENT_OR_STRING = regex(
    rb"""/\*.*?(?:\*/|\Z)|(?<![:\\(])//[^\n]*+|\\.|(["'])(?:\\.|(?!\1)[^\\\n])*+\1?|`(?:\\.|[^`\\])*+`?""",
    re.DOTALL,
)
_JSON = regex(
    rb"""(?=\{\s*+["}]|\[)(?:[\s{}\[\]:,]++|"(?:\\.?|[^"\\])*+(?:"|\Z)|[-\d][-+.\deE]*+|true|false|null)++"""
)
_STYLESHEET = regex(
    rb"""@(?:charset|import|media|font-face|layer|supports|namespace|(?:-\w++-)?keyframes|property|page)\b"""
    rb"""|(?:[-\w\s.#*,>+~:()\[\]="^$|%&\\]++\{[\s}]*+)+?[-*\w]++\s*+:"""
)
_SCRIPT = regex(
    rb"""(?:""\s*+;?\s*+)?(?:[;!(+\s]*+(?:async\s++)?function\b[\s*\w$]*+\(|[;!\s]*+\(\s*+\([\w$,\s]*+\)\s*+=>"""
    rb"""|(?:var|let|const)\s++(?:[\w$]++\s*+[=,;]|[{\[])|class\s++[\w$]++\s*+(?:\{|extends\b)"""
    rb"""|import\s*+(?:[{*"]|[\w$]++\s*+(?:,\s*+[{*]|from\s*+"))|(?:if|for)\s*+\(|try\s*+\{"""
    rb"""|export\s*+(?:[{*]|(?:default|const|let|var|function|class|async)\b)"""
    rb"""|\(?[A-Za-z_$][\w$]*+(?:(?:\.[\w$]++|\[""\])++\s*+[=(]|\(|\s*+=\s*+(?:[{\[]|function\b)))"""
)
_TAG = regex(rb"</[a-z][a-z1-6]*+>|<(?:!doctype|html|body|p|br|h1)(?:>|\s\w++[=>])", re.IGNORECASE)
_PROSE = regex(
    rb"(?<!\S)(?:(?!(?:const|extends|return|new|async) )[A-Za-z\x80-\xff]++ ){4,}+|[\x80-\xff]{12,}+"
)


def declared_as(content_type: str) -> str | None:
    media_type = content_type.partition(";")[0].lower()
    return next((name for name, pattern in _DECLARED.items() if re.search(pattern, media_type)), None)


def written_as(data: bytes) -> str | None:
    """The kind of code, if the data starts like code and has no tags or prose outside its strings."""
    start = comments.end() if (comments := _LEADING_COMMENTS.match(data)) else 0
    sample = data[start : start + _SAMPLE_BYTES]
    goes_on = start + len(sample) < len(data)
    # The sample may end inside a word such as `false`.
    if (json := _JSON.match(sample)) and len(sample) - json.end() <= (len("false") if goes_on else 0):
        return "JSON"
    code = _COMMENT_OR_STRING.sub(lambda found: b"" if found[0][:1] in b"/\\" else b'""', sample)
    code = code.strip()
    letters = len(b"".join(code.split()))
    punctuation = len(code) - len(code.translate(None, b"{}();="))
    if (
        _TAG.search(code)
        or punctuation < _LEAST_PUNCTUATION_SHARE * letters
        or sum(map(len, _PROSE.findall(code))) > _MAX_PROSE_SHARE * letters
    ):
        return None
    if _SCRIPT.match(code) and (goes_on or b"{" in code or b"exports" in code or code.endswith(b";")):
        return "a script"
    ends_as_rules = goes_on or code.endswith((b"}", b";"))
    return "a stylesheet" if ends_as_rules and _STYLESHEET.match(code) else None
