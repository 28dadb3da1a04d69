import gzip
import io
import zlib

import brotli
import pytest
from fastwarc.stream_io import ZstdWriter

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
    rest = read_warc(io.BytesIO(archive[pages[1].start :]))
    assert [page.record_id for page in rest] == [page.record_id for page in pages[1:]]


def test_an_oversized_body_is_cut_and_the_rest_is_read():
    archive = warc_of([("https://a.example/big", "200 OK", HTML, b"x" * 100_000), RESPONSES[0]])
    assert [len(page.body) for page in read_warc(io.BytesIO(archive), max_bytes=10)] == [11, 6]


@pytest.mark.parametrize("damage", [lambda data: data[:-12], lambda data: data + b"junk\r\n" * 50])
def test_damage_is_named_after_the_good_pages(damage):
    pages = read_warc(io.BytesIO(damage(warc_of(RESPONSES, False))))
    assert [next(pages).body, next(pages).body] == [b"<p>one", b"<p>two"]
    with pytest.raises(WarcError, match="byte"):
        list(pages)


PAGE = b"<html>" + b"".join(b"<p>line %d" % (n * n) for n in range(40_000))


def zstd(data):
    packed = io.BytesIO()
    packed.close = lambda: None
    with ZstdWriter(packed) as writer:
        writer.write(data)
    return packed.getvalue()


def chunked(data):
    pieces = [data[start : start + 999] for start in range(0, len(data), 999)]
    return b"".join(b"%X\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])


def br(data):
    return brotli.compress(data, quality=2)


CODINGS = [
    ({"Content-Encoding": "br"}, br),
    ({"Content-Encoding": "ZSTD"}, zstd),
    ({"Content-Encoding": "x-gzip"}, gzip.compress),
    ({"Content-Encoding": "deflate"}, zlib.compress),
    ({"Content-Encoding": "deflate"}, lambda data: zlib.compress(data, wbits=-15)),
    ({"Transfer-Encoding": "Chunked"}, chunked),
    ({"transfer-encoding": "gzip, CHUNKED"}, lambda data: chunked(gzip.compress(data))),
    ({"Content-Encoding": "br", "Transfer-Encoding": "chunked"}, lambda data: chunked(br(data))),
]


def read_body(headers, body, **limit):
    archive = warc_of([("https://a.example/", "200 OK", {**HTML, **headers}, body), RESPONSES[0]])
    page, following = read_warc(io.BytesIO(archive), **limit)
    assert following.body == b"<p>one"
    return page.body, "truncated_input" in page.warnings


@pytest.mark.parametrize(("headers", "encode"), CODINGS)
def test_a_body_is_decoded_whole_cut_or_up_to_the_limit(headers, encode):
    sent = encode(PAGE)
    assert read_body(headers, sent) == (PAGE, False)
    assert read_body(headers, sent, max_bytes=99)[0] == PAGE[:100]
    body, truncated = read_body(headers, sent[: len(sent) * 3 // 4])
    assert truncated and len(body) > 1000 and PAGE.startswith(body)


@pytest.mark.parametrize("headers", [*(headers for headers, _ in CODINGS), {"Content-Encoding": "utf-8"}])
@pytest.mark.parametrize("start", [b"", b"Warning: no database\n"])
def test_a_body_stored_decoded_under_its_old_headers_is_read(headers, start):
    assert read_body(headers, start + PAGE) == (start + PAGE, False)


def test_a_short_body_that_is_cut_keeps_all_it_has():
    assert read_body({"Transfer-Encoding": "chunked"}, b"ff\r\n<p>half") == (b"<p>half", True)


def test_the_crawlers_mark_of_truncation_is_passed_on():
    archive = warc_of(RESPONSES[:1], False).replace(b"WARC-Type:", b"WARC-Truncated: length\r\nWARC-Type:")
    assert [page.warnings for page in read_warc(io.BytesIO(archive))] == [("truncated_input",)]


def test_pages_after_a_ruined_record_are_read_and_the_gap_is_named():
    one = warc_of(RESPONSES[:1], False)
    pages = read_warc(io.BytesIO(one + one.replace(b"WARC/", b"\0\0\0\0\0") + one))
    assert [next(pages).body, next(pages).body] == [b"<p>one"] * 2
    with pytest.raises(WarcError, match="no valid"):
        next(pages)


@pytest.mark.parametrize("zipped", [True, False])
def test_a_lost_connection_is_not_taken_for_damage(zipped):
    class Dropping(io.BytesIO):
        def read(self, size):
            if self.tell() > 500:
                raise ConnectionResetError
            return super().read(min(size, 50))

    with pytest.raises(ConnectionResetError):
        list(read_warc(Dropping(warc_of(RESPONSES, zipped))))
