import gzip
import json

import pytest
from botocore.exceptions import ClientError

from infra.local.events import s3_event_body
from infra.local.worker import InvocationError
from pagepith import Extractor
from pagepith.cli.main import main
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import client
from pagepith.cloud.aws.messages import Pointer, send_batch
from pagepith.cloud.errors import VersionError
from tests.cloud.harness import ALL_DOUBTFUL, ALL_FINAL, ARTICLE, article, calls, denied, writes
from tests.cloud.test_archives import pages, warc


def test_a_page_gives_json_and_markdown(aws):
    aws.pages.put("news/a.html", gzip.compress(ARTICLE))
    aws.drain()
    assert [item["Key"] for item in aws.results.bucket.objects()] == ["news/a.html.json", "news/a.html.md"]
    record = aws.record("news/a.html")
    assert record.status == "final"
    assert record.result.url == "https://crumb.example/2026/sourdough-in-winter"
    assert "## Warm the water" in aws.markdown("news/a.html") == record.result.markdown
    assert aws.waiting("FallbackQueue") == aws.waiting("IngestDeadLetters") == 0


def test_the_url_and_charset_come_from_the_object(aws):
    html = article("тёплый").decode().replace('<meta charset="utf-8">', "").replace("©", "").encode("koi8-r")
    url = "=?UTF-8?B?aHR0cHM6Ly9hLmV4YW1wbGUvw6k=?="
    aws.pages.put("a", html, ContentType="text/html; charset=koi8-r", Metadata={"url": url})
    aws.drain()
    assert aws.record("a").result.url == "https://a.example/é"
    assert "тёплый" in aws.record("a").result.content


def test_every_key_gets_a_result_of_its_own(aws):
    long_keys = ["k" * 1019, "k" * 1020, "k" * 1024, "k" * 1023 + "j", "é" * 512]
    keys = [
        "a b",
        "a+b",
        "a%20b",
        "a%2Bb",
        "页面/статья",
        "x?y#z",
        "a b.json",
        "_pagepith/scratch/x",
        *long_keys,
    ]
    for number, key in enumerate(keys):
        aws.pages.put(key, article(f"word{number}x"))
    aws.drain()
    for number, key in enumerate(keys):
        assert f"word{number}x" in aws.markdown(key)
        assert aws.record(key).source.key == key
    stored = [item["Key"] for item in aws.results.bucket.objects()]
    assert len(stored) == 2 * len(keys)
    assert "k" * 1019 + ".json" in stored
    assert not any(key.startswith("_pagepith/scratch/") or len(key.encode()) > 1024 for key in stored)


def test_bad_objects_get_named_errors_and_hold_nothing_up(deploy):
    aws = deploy({**ALL_FINAL, "MaxPageBytes": "10000"})
    bad = {"empty": b"", "pdf": b"%PDF-1.7\n\0\1", "big": b"a" * 10001, "bomb": gzip.compress(b"a" * 99999)}
    for key, body in {**bad, "good": ARTICLE, "folder/": b""}.items():
        aws.pages.put(key, body)
    aws.drain("IngestQueue")
    codes = {key: aws.record(key).error.code for key in bad}
    assert codes == {"empty": "empty_input", "pdf": "not_html", "big": "too_large", "bomb": "too_large"}
    assert aws.record("good").status == "final"
    assert aws.record("folder/") is None
    assert aws.waiting("RetryQueue") == 0


def test_a_duplicate_event_changes_nothing(aws):
    aws.pages.put("a", ARTICLE)
    aws.drain()
    before = aws.record("a")
    aws.announce("a")
    assert aws.record("a") == before


@pytest.mark.parametrize("held", [".json", ".md"])
@pytest.mark.parametrize("had_result", [False, True])
def test_a_slow_writer_never_leaves_its_older_result(aws, held, had_result):
    if had_result:
        aws.pages.put("a", article("newer"))
        aws.announce("a")
    aws.pages.put("a", article("older"))

    def overtake():
        aws.pages.put("a", article("newer"))
        aws.announce("a")

    aws.once_before(writes(held), overtake)
    aws.announce("a")
    assert "newer" in aws.record("a").result.content
    assert "newer" in aws.markdown("a")


def test_a_failure_replaces_an_older_result_and_its_markdown(aws):
    for body in (ARTICLE, b""):
        aws.pages.put("a", body)
        aws.drain()
    assert (aws.record("a").status, aws.record("a").result, aws.markdown("a")) == ("failed", None, None)


def test_a_result_outlives_its_page_and_an_unread_page_is_named(aws):
    aws.pages.put("read", ARTICLE)
    aws.announce("read")
    aws.pages.put("unread", ARTICLE)
    aws.pages.delete("read")
    aws.pages.delete("unread")
    aws.drain()
    assert aws.record("read").status == "final"
    assert aws.record("unread").error.code == "page_deleted"


@pytest.mark.parametrize("step", [writes(".md"), calls("SendMessageBatch")])
def test_dying_after_the_result_is_written_loses_nothing(deploy, step):
    aws = deploy(ALL_DOUBTFUL)
    aws.pages.put("a", ARTICLE)
    aws.once_before(step, denied)
    aws.drain("IngestQueue")
    assert (aws.record("a").status, aws.waiting("FallbackQueue")) == ("provisional", 0)
    aws.drain("RetryQueue")
    assert aws.waiting("FallbackQueue") == 1
    assert "Warm the water" in aws.markdown("a")


def test_a_page_that_kills_the_function_goes_to_the_dead_letters_alone(aws):
    aws.local.preload = "infra.soak.poison"
    aws.pollers = aws.local.pollers()
    for key in ("before", "poison", "after"):
        aws.pages.put(key, ARTICLE, Metadata={"url": f"https://a.example/{key}"})
    aws.drain()
    assert [aws.record(key).status for key in ("before", "poison", "after")] == ["final", "failed", "final"]
    assert aws.record("poison").error.code == "gave_up"
    assert aws.waiting("IngestDeadLetters") == 1


def test_a_message_that_is_no_event_is_kept_as_a_dead_letter(aws):
    send_batch(aws.stack["IngestQueue"], ["<html>", "[]", '{"Records": 1}', '{"schema_version": 2}'])
    aws.pages.put("a", ARTICLE)
    aws.drain()
    assert (aws.waiting("IngestDeadLetters"), aws.record("a").status) == (4, "final")


def test_a_direct_event_fails_loudly_so_that_lambda_retries_it(aws):
    aws.pages.put("a", ARTICLE)
    aws.deny(writes(".json"))
    with pytest.raises(ClientError):
        aws.announce("a")


def test_a_damaged_record_is_remade_and_a_newer_one_is_refused(aws):
    aws.pages.put("a", ARTICLE)
    aws.results.bucket.put("a.json", b"{not json")
    aws.announce("a")
    assert aws.record("a").status == "final"
    aws.results.bucket.put("a.json", b'{"schema_version": 2}')
    with pytest.raises(VersionError, match="schema version 2"):
        aws.announce("a")


def test_logs_are_json_and_never_quote_a_page(aws, monkeypatch, caplog, capsys):
    def crash(self, html, *_, **__):
        raise ValueError(html)

    aws.pages.put("good", article("confidential"))
    aws.drain()
    monkeypatch.setattr(Extractor, "extract", crash)
    aws.pages.put("bad", article("confidential"))
    aws.drain()
    formatter = aws.module("IngestFunction")["logger"].registered_formatter
    lines = [json.loads(formatter.format(r)) for r in caplog.records if r.name != "werkzeug"]
    assert {"written", "message failed"} <= {line["message"] for line in lines}
    metrics = capsys.readouterr().out
    assert '"Routed"' in metrics
    assert "confidential" not in json.dumps(lines) + metrics


@pytest.mark.parametrize("queue", ["RetryQueue", "FallbackQueue", "ArchiveQueue"])
def test_throttled_deliveries_are_no_attempts(deploy, queue):
    aws, key = deploy({"QualityThreshold": "1"}), "a.warc.gz" if queue == "ArchiveQueue" else "a"
    aws.pages.put(key, warc(pages("one")) if queue == "ArchiveQueue" else ARTICLE)
    aws.local.throttles = lambda event: True
    throttled = aws.local.pollers()
    (throttled if queue == "RetryQueue" else aws.pollers)["IngestQueue"].poll()
    throttled["IngestQueue"].poll()
    assert sum(throttled[queue].poll() for _ in range(30)) == 30
    aws.drain()
    record = aws.record(key)
    assert (record.status, record.fallback_gave_up, aws.waiting(queue)) == ("final", False, 0)


def test_the_local_stack_applies_a_functions_memory_limit(aws):
    aws.local.deployment.named("IngestFunction").properties["MemorySize"] = 30
    with pytest.raises(InvocationError, match="30 MB"):
        aws.local.invoke("IngestFunction", {"Event": "s3:TestEvent"})


@pytest.mark.parametrize("failing", ["extraction", "reading"])
def test_a_direct_event_that_always_fails_ends_where_status_and_redrive_find_it(
    deploy, monkeypatch, capsys, failing
):
    def invoke(function, event):
        try:
            aws.invoke(function, event)
        except (ClientError, ZeroDivisionError) as error:
            raise InvocationError from error

    aws = deploy({"QualityThreshold": "0", "BackfillBucket": "crawl"})
    client("s3").create_bucket(Bucket="crawl")
    Bucket("crawl").put("a b", ARTICLE)
    with monkeypatch.context() as broken:
        if failing == "reading":
            aws.deny(lambda request: request.path == "/crawl/a b")
        else:
            broken.setattr(Extractor, "extract", lambda *_, **__: 1 / 0)
        aws.local.notify("IngestFunction", json.loads(s3_event_body("crawl", "a b")), invoke)
        assert sum(aws.pollers["RetryQueue"].poll() for _ in range(10)) == 5
    aws.local.moto.interceptors.clear()
    main(["status"])
    assert "dead letter in IngestDeadLetters: crawl 'a b'" in capsys.readouterr().out
    main(["redrive"])
    aws.drain()
    assert aws.results.read(Pointer(bucket="crawl", key="a b")).status == "final"
