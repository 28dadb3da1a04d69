"""Markdown and plain text that a server sent. They have nothing to extract, so they pass through."""

import re
from dataclasses import replace
from html import escape
from typing import NamedTuple

from pagepith.extractor import BASELINE, shared_extractor, with_site_rules
from pagepith.options import Options
from pagepith.result import Result
from pagepith.sites.rules import SiteRules
from pagepith.source.markup import read_markup

_MARKDOWN_TYPES = ("text/markdown", "text/x-markdown")
_MARKDOWN_NAME = re.compile(r"[^?#]*\.(?:md|markdown)(?:[?#]|\Z)", re.IGNORECASE)
_HTML_DOCUMENT = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_BLANK_LINES = re.compile(r"\n(?:[ \t\r]*+\n)+")


class TextDocument(NamedTuple):
    text: str
    is_markdown: bool
    warnings: list[str]

    def as_html(self) -> str:
        if self.is_markdown:
            from pagepith.chunks.markdown import html_of  # brings in markdown-it

            body = html_of(self.text)
        else:
            paragraphs = _BLANK_LINES.split(self.text)
            body = "".join(f'<p style="white-space: pre-line">{escape(text)}</p>' for text in paragraphs)
        return f"<!doctype html><meta charset=utf-8><body><main>{body}</main>"

    def as_result(self, url: str | None, options: Options) -> Result:
        """`content` and `markdown` are the text itself. Chunks and the other formats come from its HTML."""
        html = self.as_html()
        whole = replace(options, only=("body",), max_bytes=4 * len(html), headline=False)
        result = with_site_rules(shared_extractor(BASELINE), SiteRules()).extract(html, url, options=whole)
        result.content = result.markdown = self.text
        result.quality_score, result.warnings = 1.0, self.warnings
        return result


def text_document(
    body: str | bytes, url: str | None, content_type: str | None, max_bytes: int
) -> TextDocument | None:
    """None for another type, and for an HTML document that was sent as text."""
    media_type = media_type_of(content_type)
    if media_type not in (*_MARKDOWN_TYPES, "text/plain"):
        return None
    warnings: list[str] = []
    text = read_markup(body, content_type, max_bytes, warnings).utf8.decode()
    is_markdown = media_type in _MARKDOWN_TYPES or bool(_MARKDOWN_NAME.match(url or ""))
    return None if _HTML_DOCUMENT.match(text) else TextDocument(text, is_markdown, warnings)


def media_type_of(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()
