import json

import pytest
from werkzeug.wrappers import Response

from pagepith.cli.main import main
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import client
from pagepith.cloud.aws.messages import send_batch
from pagepith.cloud.aws.queues import peek
from pagepith.cloud.errors import CloudError
from pagepith.cloud.extraction import backfill
from tests.cloud.harness import ALL_FINAL, ARTICLE, article, calls


@pytest.fixture
def crawl(deploy):
    aws = deploy({**ALL_FINAL, "BackfillBucket": "crawl"})
    client("s3").create_bucket(Bucket="crawl")
    for key in ("old/", "old/1 a", "old/2+b", "old/3", "other/4"):
        Bucket("crawl").put(key, b"" if key.endswith("/") else article("crawled"))
    return aws


def test_backfill_sends_another_buckets_objects_without_touching_results_of_the_same_key(crawl, capsys):
    crawl.pages.put("old/3", ARTICLE)
    assert main(["backfill", "s3://crawl/old/"]) == 0
    assert capsys.readouterr().out == "queued 3 objects\n"
    crawl.drain()
    assert b"crawled" in crawl.results.bucket.read("_pagepith/buckets/crawl/old/3.md")[0]
    assert "crawled" not in crawl.markdown("old/3")
    assert len(list(crawl.results.bucket.objects())) == 8


def test_an_interrupted_backfill_carries_on(crawl, monkeypatch, capsys):
    monkeypatch.setattr(backfill, "CHECKPOINT_OBJECTS", 2)
    next(backfill.Backfill(crawl.stack, "s3://crawl").run())
    assert main(["backfill", "s3://crawl"]) == 0
    assert "queued 4 objects (2 of them" in capsys.readouterr().out
    sent = [pointer.key for pointer in peek(crawl.stack["IngestQueue"], 10)]
    assert sorted(sent) == ["old/1 a", "old/2+b", "old/3", "other/4"]


def test_only_redo_extracts_a_page_again(aws):
    aws.pages.put("a", ARTICLE)
    aws.drain()
    before = aws.record("a").updated_at
    for flags, redone in (([], False), (["--redo"], True)):
        main(["backfill", aws.pages.address(), *flags])
        aws.drain()
        assert (aws.record("a").updated_at > before) == redone


def test_status_shows_failures_and_redrive_retries_them(aws, capsys):
    aws.deny(
        lambda request: (
            request.method == "PUT" and b"Warm the water" in request.get_data() and "results" in request.path
        )
    )
    aws.pages.put("stuck\t", ARTICLE)
    aws.pages.put("empty", b"")
    aws.drain()
    capsys.readouterr()
    assert main(["status", "--failures", "empty", "--json"]) == 0
    status = json.loads(capsys.readouterr().out)
    assert status["queues"]["IngestDeadLetters"] == {"waiting": 1, "in_flight": 0}
    assert [(failure["result"], failure["code"]) for failure in status["failures"]] == [
        ("empty.json", "empty_input")
    ]
    main(["status"])
    assert "'stuck\\t'" in capsys.readouterr().out

    aws.local.moto.interceptors.clear()
    assert main(["redrive"]) == 0
    aws.drain()
    assert (aws.record("stuck\t").status, aws.waiting("IngestDeadLetters")) == ("final", 0)


def test_redrive_keeps_what_it_cannot_send(aws, capsys):
    send_batch(aws.stack["IngestDeadLetters"], ["one"])
    aws.deny(calls("SendMessageBatch"))
    assert main(["redrive"]) == 1
    main(["status", "--json"])
    assert sum(json.loads(capsys.readouterr().out)["queues"]["IngestDeadLetters"].values()) == 1


def test_the_part_of_a_batch_that_sqs_refuses_is_sent_again(aws):
    refusal = json.dumps({"Successful": [], "Failed": [{"Id": "1", "SenderFault": False, "Code": "Busy"}]})
    aws.once_before(calls("SendMessageBatch"), lambda: Response(refusal))
    send_batch(aws.stack["FallbackQueue"], ["taken", "refused"])
    received = client("sqs").receive_message(QueueUrl=aws.stack["FallbackQueue"], MaxNumberOfMessages=10)
    assert [message["Body"] for message in received["Messages"]] == ["refused"]
    aws.local.moto.interceptors.append(lambda request: Response(refusal))
    with pytest.raises(CloudError, match="Busy"):
        send_batch(aws.stack["FallbackQueue"], ["taken", "refused"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["status", "--stack", "absent"], "cannot find the stack 'absent'"),
        (["backfill", "pages"], "s3://bucket/prefix"),
        (["backfill", "s3://elsewhere/"], "BackfillBucket=elsewhere"),
    ],
)
def test_mistakes_get_one_line(aws, capsys, arguments, message):
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
