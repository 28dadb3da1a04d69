"""Helpers for tests of reading and rendering."""

import io
import re
from email.message import EmailMessage
from email.policy import SMTP

import numpy as np
from markdown_it import MarkdownIt
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from pagepith import Options, Result
from pagepith.page.read import read_page
from pagepith.scoring.features import SURE, Logits
from pagepith.select.selection import Selection

SMALL_PAGE_BLOCKS = 150
"""The shipped bundle scores a page of up to so many blocks with other models than a larger one."""
URL = "https://site.example/notes/page.html"
GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PROSE = (
    "The ferry leaves the pier at seven, and it is back before the tide turns. "
    "Most of the passengers are going to work on the other side of the sound. "
)


def whole(html, url=URL, page_type="article", drop=(), **options):
    """A result that keeps every block but those in `drop`, so that a test does not hang on the models."""
    options = Options(**{"headline": False, **options})
    page = read_page(html, url, exclude=options.exclude)
    keep = np.array([block.text not in drop for block in page.blocks], bool)
    log_odds = np.where(keep, SURE, -SURE)
    selection = Selection(keep, Logits(log_odds, log_odds), page_type, quality=1.0)
    return Result(page, selection, options, None)


def texts(html, content_type=None):
    return [block.text for block in read_page(html, content_type=content_type).blocks]


def article(title="Crossing the sound", extra=""):
    return (
        f"<!DOCTYPE html><html lang='en'><title>{title}</title><nav><a href='/'>Front page</a></nav>"
        f"<main><article><h1>{title}</h1><p>{PROSE}</p><p>"
        f"It is seldom late, even in a winter gale, and the crew take some pride in that.{extra}</p>"
        "</article></main>"
    )


def words(text):
    return re.findall(r"[^\W_]+", text)


def mhtml_of(html, url=URL, encoding="quoted-printable", charset="utf-8"):
    """The page as a browser saves it, with a picture and a frame."""
    message = EmailMessage(policy=SMTP)
    message["From"] = "<Saved by Blink>"
    message.set_content(html, subtype="html", charset=charset, cte=encoding)
    message["Content-Location"] = url
    message.add_related(b"\x89PNG" * 50, "image", "png")
    message.add_related("<p>An advert in a frame", subtype="html")
    return message.as_bytes()


def warc_of(responses, gzip=True):
    """A WARC with a request and a response for each (url, status line, headers, body)."""
    stream = io.BytesIO()
    writer = WARCWriter(stream, gzip=gzip)
    for url, status, headers, body in responses:
        request = StatusAndHeaders("GET / HTTP/1.1", [], is_http_request=True)
        writer.write_record(writer.create_warc_record(url, "request", http_headers=request))
        http = StatusAndHeaders(status, list(headers.items()), protocol="HTTP/1.1")
        writer.write_record(writer.create_warc_record(url, "response", io.BytesIO(body), http_headers=http))
    return stream.getvalue()
