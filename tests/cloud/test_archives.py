import gzip
import io
import json

import brotli
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from pagepith import Extractor
from pagepith.cli.main import main
from tests.cloud.harness import article, writes
from tests.pages import warc_of


def warc(bodies, packed=True):
    buffer = io.BytesIO()
    writer = WARCWriter(buffer, gzip=packed)
    writer.write_record(writer.create_warcinfo_record("a.warc", {}))
    for name, body in bodies.items():
        for url, kind, payload in ((name, "text/html", body), (f"{name}.png", "image/png", b"\x89PNG")):
            headers = StatusAndHeaders("200 OK", [("Content-Type", kind)], protocol="HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(
                    f"https://a.example/{url}", "response", io.BytesIO(payload), http_headers=headers
                )
            )
    return buffer.getvalue()


def pages(*names):
    return {name: article(name) for name in names}


def lines(aws, key):
    parts = aws.record(key).archive.parts
    return [json.loads(line) for part in parts for line in aws.results.bucket.read(part.key)[0].splitlines()]


def names(aws, key):
    return [line["url"].rpartition("/")[2] for line in lines(aws, key)]


@pytest.fixture(autouse=True)
def small_parts(aws):
    aws.local.environment["PART_PAGES"] = "2"


@pytest.mark.parametrize(("key", "packed"), [("a.warc.gz", True), ("k" * 1019 + ".WARC", False)])
def test_a_warc_gives_parts_and_a_manifest(aws, key, packed):
    aws.pages.put(key, warc({**pages("one", "two", "three"), "empty": b"", **pages("five")}, packed))
    aws.announce(key)
    aws.drain()
    record = aws.record(key)
    assert record.status == "final"
    assert [(part.pages, part.failed) for part in record.archive.parts] == [(2, 0), (2, 1), (1, 0)]
    assert names(aws, key) == ["one", "two", "three", "empty", "five"]
    assert "A three loaf" in lines(aws, key)[2]["result"]["content"]
    assert lines(aws, key)[3]["error"]["code"] == "empty_input"
    assert len(list(aws.results.bucket.objects())) == 4


def test_a_cut_off_warc_gives_what_it_can_and_says_so(aws):
    whole = warc(pages("one", "two", "three"))
    aws.pages.put("a.warc.gz", whole[:-900])
    aws.drain()
    assert names(aws, "a.warc.gz") == ["one", "two"]
    assert aws.record("a.warc.gz").archive.damage.code == "bad_warc"


@pytest.mark.parametrize("body", [b"", b"not an archive at all\n" * 9])
def test_what_is_no_warc_is_a_named_failure(aws, body):
    aws.pages.put("a.warc", body)
    aws.drain()
    assert (aws.record("a.warc").error.code, aws.waiting("ArchiveDeadLetters")) == ("bad_warc", 0)


def test_a_warc_that_is_gzipped_whole_says_how_to_mend_it(aws):
    aws.pages.put("a.warc.gz", gzip.compress(warc(pages("one", "two", "three"), packed=False)))
    aws.drain()
    assert "recompress" in aws.record("a.warc.gz").error.message


def test_a_warc_overwritten_midway_leaves_only_the_newer_parts(aws):
    aws.pages.put("a.warc.gz", warc(pages("one", "two", "three")))

    def overtake():
        aws.pages.put("a.warc.gz", warc(pages("newer")))
        aws.drain()

    aws.once_before(writes("000001.jsonl"), overtake)
    aws.drain()
    assert names(aws, "a.warc.gz") == ["newer"]
    assert len(list(aws.results.bucket.objects("a.warc.gz.parts/"))) == 1


def test_a_page_that_ends_every_attempt_costs_only_itself(aws, monkeypatch):
    extract = Extractor.extract

    def crash(self, html, url, **named):
        return 1 / 0 if "poison" in url else extract(self, html, url, **named)

    monkeypatch.setattr(Extractor, "extract", crash)
    aws.pages.put("a.warc.gz", warc(pages("one", "poison", "three")))
    aws.drain()
    assert [line["error"] and line["error"]["code"] for line in lines(aws, "a.warc.gz")] == [
        None,
        "killed_worker",
        None,
    ]


def test_a_part_that_cannot_be_written_fails_the_manifest_until_it_is_redriven(aws):
    aws.deny(writes("000000.jsonl"))
    aws.pages.put("a.warc.gz", warc(pages("one", "two", "three")))
    aws.drain()
    assert (aws.record("a.warc.gz").error.code, aws.waiting("ArchiveDeadLetters")) == ("gave_up", 1)
    aws.local.moto.interceptors.clear()
    main(["redrive"])
    aws.drain()
    assert aws.record("a.warc.gz").status == "final"
    assert [line["error"] for line in lines(aws, "a.warc.gz")] == [None] * 3


def test_bodies_are_decoded_and_a_cut_one_is_marked(aws):
    body = article("rye")
    sent = [("br", brotli.compress(body)), ("gzip", body), ("gzip", gzip.compress(body)[:-30])]
    responses = [
        ("https://a.example/", "200 OK", {"Content-Type": "text/html", "Content-Encoding": coding}, data)
        for coding, data in sent
    ]
    aws.pages.put("a.warc.gz", warc_of(responses))
    aws.drain()
    results = [line["result"] for line in lines(aws, "a.warc.gz")]
    assert all("A rye loaf" in result["content"] for result in results)
    assert [result["warnings"] for result in results] == [[], [], ["truncated_input"]]


def test_pages_and_failures_are_counted(aws, capsys):
    empty = ("https://a.example/", "200 OK", {"Content-Type": "text/html"}, b"%PDF-1.7\n\0")
    aws.pages.put("a.warc.gz", warc(pages("one")) + warc_of([empty]))
    aws.pages.put("b.warc", b"no archive")
    aws.drain()
    emitted = [json.loads(line) for line in capsys.readouterr().out.splitlines() if '"_aws"' in line]
    names = ("ArchivePages", "ArchivePagesFailed", "ArchivesFailed")
    assert [sum(sum(each.get(name, [])) for each in emitted) for name in names] == [2, 1, 1]
