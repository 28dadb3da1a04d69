import gzip
import io

import pytest

from pagepith.source.warc import WarcError, read_warc
from tests.pages import warc_of

HTML = {"Content-Type": "text/html; charset=koi8-r"}
RESPONSES = [
    ("https://a.example/1", "200 OK", HTML, b"<p>one"),
    ("https://a.example/logo", "200 OK", {"Content-Type": "image/png"}, b"\x89PNG"),
    ("https://a.example/moved", "301 Moved", HTML, b"<p>moved"),
    ("https://a.example/2", "404 Not Found", {**HTML, "Content-Encoding": "gzip"}, gzip.compress(b"<p>two")),
    ("https://a.example/3", "200 OK", {"Transfer-Encoding": "chunked"}, b"b\r\n<html>three\r\n0\r\n\r\n"),
]


@pytest.mark.parametrize("zipped", [True, False])
def test_html_responses_are_read_and_can_be_resumed_from_their_offsets(zipped):
    archive = warc_of(RESPONSES, zipped)
    pages = list(read_warc(io.BytesIO(archive)))
    assert [(page.url[-1], page.status, page.body) for page in pages] == [
        ("1", 200, b"<p>one"),
        ("2", 404, b"<p>two"),
        ("3", 200, b"<html>three"),
    ]
    assert pages[0].content_type == HTML["Content-Type"]
    rest = read_warc(io.BytesIO(archive[pages[1].offset :]))
    assert [page.record_id for page in rest] == [page.record_id for page in pages[1:]]


def test_an_oversized_body_is_cut_and_the_rest_is_read():
    archive = warc_of([("https://a.example/big", "200 OK", HTML, b"x" * 100_000), RESPONSES[0]])
    assert [len(page.body) for page in read_warc(io.BytesIO(archive), max_bytes=10)] == [11, 6]


@pytest.mark.parametrize("damage", [lambda data: data[:-12], lambda data: data + b"junk\r\n\r\n"])
def test_damage_is_named_after_the_good_pages(damage):
    pages = read_warc(io.BytesIO(damage(warc_of(RESPONSES, False))))
    assert [next(pages).body, next(pages).body] == [b"<p>one", b"<p>two"]
    with pytest.raises(WarcError, match="byte"):
        list(pages)
