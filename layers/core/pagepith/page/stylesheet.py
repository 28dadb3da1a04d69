"""The classes and ids that the page's own `style` elements plainly hide."""

import re

from selectolax.lexbor import LexborHTMLParser

_HIDING = re.compile(r"display\s*:\s*none")
_SIMPLE_SELECTOR = re.compile(r"(?:div|span|p)?([.#][\w-]+)")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_SHOWING_RULE = re.compile(r"[^{}]{0,400}+\{[^{}]{0,1000}?display\s*:\s*+(?!none)")
_MAX_SELECTOR_LENGTH = 1000
# Each check reads all the CSS, so a page gets only so many.
_MAX_CHECKS = 40


class Stylesheet:
    def __init__(self, tree: LexborHTMLParser) -> None:
        sheets = []
        for node in tree.tags("style"):
            attrs, parent = node.attributes, node.parent
            # A rule for readers without scripts, or for printers, is not what a reader sees.
            always = (attrs.get("media") or "all") in ("all", "screen") and "amp-boilerplate" not in attrs
            if always and (parent is None or parent.tag != "noscript"):
                sheets.append(node.text())
        self._css = "\n".join(sheets)
        self._verdicts: dict[str, bool] = {}
        self.candidates: set[str] = set()
        """Selectors such as `.name` and `#name` with a hiding rule outside every media query."""
        depth = position = 0
        css = self._css
        for found in _HIDING.finditer(css):
            start = found.start()
            depth += css.count("{", position, start) - css.count("}", position, start)
            brace = css.rfind("{", position, start)
            if depth == 1 and brace >= 0 and css[start - 1] != "-":
                floor = max(0, brace - _MAX_SELECTOR_LENGTH)
                selectors = css[max(css.rfind("}", floor, brace) + 1, floor) : brace]
                for selector in (_COMMENT.sub("", selectors) if "/*" in selectors else selectors).split(","):
                    if simple := _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                        self.candidates.add(simple[1])
            position = start

    def never_shows(self, selector: str) -> bool:
        """Whether no other rule that names a candidate, under any condition, shows it again."""
        if selector not in self._verdicts:
            if len(self._verdicts) >= _MAX_CHECKS:
                return False
            css = self._css
            mentions = re.finditer(re.escape(selector) + r"(?![\w-])", css)
            self._verdicts[selector] = not any(_SHOWING_RULE.match(css, found.end()) for found in mentions)
        return self._verdicts[selector]
