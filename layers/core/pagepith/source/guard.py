"""Limits that are checked before the parse, because the parser is quadratic past them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isqrt

from pagepith.errors import TooComplexError
from pagepith.source.tags import BLOCK_TAGS, HEADING_TAGS, VOID_TAGS, names

MAX_DEPTH = 10_000
MAX_ATTRIBUTES = 5_000
MAX_TAGS = 2_000_000
MAX_REOPENED = 1_000_000
"""Copies of unclosed formatting elements, which the parser makes anew in each later paragraph."""
MAX_PARSER_STEPS = 150_000_000
"""Each tag costs the parser its depth, and each attribute the attributes before it."""

_USUAL_ATTRIBUTES = 64
# At worst, half of a page's tags stay unclosed and the other half reopen them.
_FEW_TAGS = 2 * isqrt(MAX_REOPENED)
_FORMATTING = names("a b big code em font i nobr s small strike strong tt u")
# The parser reopens at most this many formatting elements that are spelt alike.
_ALIKE = 3

_ATTRIBUTE = rb"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
# The same, with the usual spelling tried first.
_QUICK_ATTRIBUTE = rb"""(?: [a-z-]++="[^"]*+"|%s)""" % _ATTRIBUTE
_COMMENT = rb"!--(?:-?>|(?:[^-]++|-(?!-!?>))*+)"
_RAW_TAGS = (b"script", b"style", b"textarea", b"title", b"xmp", b"iframe", b"noembed", b"noframes")
_USUAL_TAIL = rb"(?:%s){0,%d}+[\s/]*+>" % (_QUICK_ATTRIBUTE, _USUAL_ATTRIBUTES)
_RAW_ELEMENT = b"|".join(
    rb"(?i:%s)(?=[\s/>])%s(?:[^<]++|<(?!/(?i:%s)))*+" % (tag, _USUAL_TAIL, tag) for tag in _RAW_TAGS
)
_PLAIN_TAG = rb"""(?:[acdflmpu][a-z]*+|span|img|h[1-6])(?: [a-z-]++="[^"]*+"){0,%d}+>""" % _USUAL_ATTRIBUTES
_ROOT = rb"(?i:html|body)(?=[\s/>])"
_OTHER_TAG = rb"(?!%s)/?[a-zA-Z][^\s/>]*+%s" % (_ROOT, _USUAL_TAIL)
# No tag has many attributes, and there are few `html` and `body` tags, whose attributes are merged.
_ORDINARY = re.compile(
    rb"(?:(?:[^<]*+<(?:/[a-z1-6]++>|%s|%s|%s|%s|(?!/?[a-zA-Z])))*+[^<]*+(?:<%s%s)?){1,%d}+"
    % (
        _PLAIN_TAG,
        _COMMENT,
        _RAW_ELEMENT,
        _OTHER_TAG,
        _ROOT,
        _USUAL_TAIL,
        MAX_ATTRIBUTES // _USUAL_ATTRIBUTES,
    )
)
# Few pages need these, so they are compiled when used.
_TOKEN = (
    rb"<(?:%s|((?i:%s))(?=[\s/>])((?:%s)*+[\s/]*+)>?((?:[^<]++|<(?!/(?i:\1)))*+)"
    rb"|(/?[a-zA-Z][^\s/>]*+)((?:%s)*+[\s/]*+))"
    % (_COMMENT, b"|".join(_RAW_TAGS), _ATTRIBUTE, _QUICK_ATTRIBUTE)
)
_LEAF = rb"""<(?:(?:img|br|meta|link|input)[ />]|([a-z]++)(?: [a-z-]++="[^"<]*+")*+>[^<]*+</\1>)"""
_FORMATTING_TAG = (
    rb"<(?=[bcefinstuBCEFINSTU])((?i:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/][^<>]*+)"
)

_SCOPES = names("table td th caption object template marquee applet")
_SPECIAL = BLOCK_TAGS | _SCOPES | names("button select noscript")
_TABLE_PARTS = names("table tbody thead tfoot tr td th caption colgroup")
_NEVER_NESTED = VOID_TAGS | names("html head body")
# What a start tag closes when its end tag was left out.
_CLOSES = {
    **dict.fromkeys(BLOCK_TAGS - _TABLE_PARTS, ("p",)),
    **dict.fromkeys(("td", "th"), ("td", "th")),
    **dict.fromkeys(("dd", "dt"), ("p", "dd", "dt")),
    **dict.fromkeys(("tbody", "thead", "tfoot"), ("tbody", "thead", "tfoot")),
    **{name: (name,) for name in ("tr", "a", "option", "button", "nobr")},
    "li": ("p", "li"),
}
_ITEMS = names("li dd dt")
_ITEM_BARRIERS = _SPECIAL - names("address div p")


def check_markup(data: bytes) -> None:
    tags = data.count(b"<")
    if tags > MAX_TAGS:
        raise TooComplexError(f"the page has more than {MAX_TAGS:,} tags")
    # Nearly every page is under the limits even if none of its end tags closes anything, and needs no scan.
    starts = tags - data.count(b"</") if tags > _FEW_TAGS else tags
    if not (_is_shallow(data, tags, starts) and _ORDINARY.fullmatch(data)) or _may_accumulate(data, starts):
        _Scan().run(data)


def _is_shallow(data: bytes, tags: int, starts: int) -> bool:
    deepest = min(MAX_DEPTH, MAX_PARSER_STEPS // max(tags, 1))
    return starts <= deepest or (starts <= 3 * deepest and starts - len(re.findall(_LEAF, data)) < deepest)


def _may_accumulate(data: bytes, starts: int) -> bool:
    """Whether unclosed formatting elements could pile up."""
    if starts <= _FEW_TAGS:
        return False
    found = re.findall(_FORMATTING_TAG, data)
    return min(len(found), _ALIKE * len(set(found))) * starts > MAX_REOPENED


class _Scan:
    """Follows the parser's stack of open elements closely enough to bound its work."""

    def __init__(self) -> None:
        self.stack: list[tuple[str, bytes]] = []
        # The stack positions of the open elements of each name, and of those that stop an end tag.
        self.open: defaultdict[str, list[int]] = defaultdict(list)
        self.special: list[int] = [-1]
        self.scopes: list[int] = [-1]
        self.item_barriers: list[int] = [-1]
        self.unclosed: defaultdict[str, Counter[bytes]] = defaultdict(Counter)
        self.unclosed_count = self.reopened = self.root_attributes = self.steps = 0

    def run(self, data: bytes) -> None:
        stack, open_at = self.stack, self.open
        for name, attributes in self._tags(data):
            self.steps += len(stack)
            if len(attributes) > 2 * _USUAL_ATTRIBUTES or name in ("html", "body"):
                self._count_attributes(name, attributes)
            if name[0] == "/":
                self._end(name[1:])
            elif name not in _NEVER_NESTED and not (attributes[-1:] == b"/" and self._in_foreign()):
                for closed in _CLOSES.get(name, ()):
                    if open_at[closed]:
                        self._close(closed, implied=True)
                self._push(name, attributes)
            if self.steps > MAX_PARSER_STEPS:
                raise TooComplexError("the page has too many deeply nested tags or long lists of attributes")

    def _tags(self, data: bytes, nested: bool = False) -> Iterator[tuple[str, bytes]]:
        for token in re.finditer(_TOKEN, data):
            raw_name, raw_attributes, raw_text, name, attributes = token.groups()
            if name:
                yield name.lower().decode("latin-1"), attributes
            elif raw_name:
                yield raw_name.lower().decode(), raw_attributes
                # Inside SVG and MathML, the text of a `style` or `script` is markup.
                if self._in_foreign() and b"<" in raw_text:
                    if nested and raw_text.count(b"<") > MAX_DEPTH:
                        raise _too_deep()
                    if not nested:
                        yield from self._tags(raw_text, nested=True)

    def _in_foreign(self) -> bool:
        return any(at and at[-1] > self.special[-1] for at in (self.open["svg"], self.open["math"]))

    def _count_attributes(self, name: str, attributes: bytes) -> None:
        count = re.subn(_ATTRIBUTE, b"", attributes.rstrip(b"/ \t\n\r\f\v"), count=MAX_ATTRIBUTES + 1)[1]
        if name in ("html", "body"):
            self.root_attributes += count
        if max(count, self.root_attributes) > MAX_ATTRIBUTES:
            raise TooComplexError(f"an element has more than {MAX_ATTRIBUTES:,} attributes")
        self.steps += count * count // 2

    def _push(self, name: str, attributes: bytes) -> None:
        position = len(self.stack)
        if position >= MAX_DEPTH:
            raise _too_deep()
        self.stack.append((name, attributes))
        self.open[name].append(position)
        if name in _SPECIAL:
            self.special.append(position)
            if name in _ITEM_BARRIERS:
                self.item_barriers.append(position)
                if name in _SCOPES:
                    self.scopes.append(position)

    def _end(self, name: str) -> None:
        innermost = self.stack[-1][0] if self.stack else ""
        if innermost == name or (name in HEADING_TAGS and innermost in HEADING_TAGS):
            self._pop()
        elif self.open[name]:
            self._close(name, implied=False)
        elif self.unclosed_count and (spellings := self.unclosed.get(name)):
            self.unclosed_count -= 1
            attributes, count = spellings.popitem()
            if count > 1:
                spellings[attributes] = count - 1

    def _close(self, name: str, implied: bool) -> None:
        position = self.open[name][-1]
        if name in _TABLE_PARTS:
            barrier = self.open["table"][-1] if self.open["table"] else -1
        elif name in _ITEMS and implied:
            barrier = self.item_barriers[-1]
        else:
            barrier = (self.scopes if name in _SPECIAL else self.special)[-1]
        if position >= barrier:
            while len(self.stack) > position + 1:
                inner, attributes = self._pop()
                reopens = inner in _FORMATTING and inner != "a" and name not in _TABLE_PARTS
                if reopens and self.unclosed[inner][attributes] < _ALIKE:
                    self.unclosed[inner][attributes] += 1
                    self.unclosed_count += 1
            self._pop()
        elif name in _FORMATTING and position > self.scopes[-1]:
            self._lift_out(position)

    def _lift_out(self, position: int) -> None:
        """Close a formatting element around blocks that stay open, as in `<b><p></b>`."""
        inner = [self._pop() for _ in range(len(self.stack) - position)]
        self.steps += 100 * len(inner)
        for name, attributes in reversed(inner[:-1]):
            self._push(name, attributes)

    def _pop(self) -> tuple[str, bytes]:
        element = self.stack.pop()
        name = element[0]
        self.open[name].pop()
        if name in _SPECIAL:
            self.special.pop()
            if name in _ITEM_BARRIERS:
                self.item_barriers.pop()
                if name in _SCOPES:
                    self.scopes.pop()
            self.reopened += self.unclosed_count
            if self.reopened > MAX_REOPENED:
                raise TooComplexError("the page leaves too many formatting tags unclosed")
        return element


def _too_deep() -> TooComplexError:
    return TooComplexError(f"the page nests elements more than {MAX_DEPTH:,} deep")
