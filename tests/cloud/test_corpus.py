"""Listing, redoing, exporting and deleting what a stack holds."""

import json
import re

import duckdb
import pytest

from infra.templates import ROOT
from pagepith.batch import parquet_parts
from pagepith.cli.main import main
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import client
from pagepith.cloud.aws.queues import peek
from pagepith.cloud.extraction.export import export_schema
from pagepith.cloud.model_store import ModelStore
from tests.cloud.harness import ALL_DOUBTFUL, ALL_FINAL, ARTICLE, article, bundle_named, calls, denied, writes
from tests.cloud.test_archives import pages, warc
from tests.index import chunks_in

LONG_KEY = "k" * 1024
SHELL = (ROOT / "samples" / "javascript-shell.html").read_bytes()


@pytest.fixture
def corpus(aws):
    aws.pages.put("a b\t", ARTICLE, Metadata={"url": "https://www.bread.example/1", "crawl": "spring"})
    aws.pages.put(LONG_KEY, SHELL, Metadata={"url": "https://app.example/"})
    aws.pages.put("empty", b"")
    aws.pages.put("w.warc.gz", warc(pages("one", "two")))
    aws.drain()
    return aws


def listed(capsys, *filters):
    capsys.readouterr()
    assert main(["results", "--json", *filters]) == 0
    return sorted(json.loads(line)["key"] for line in capsys.readouterr().out.splitlines())


def test_results_are_listed_by_each_filter_under_the_pages_own_keys(corpus, capsys):
    assert listed(capsys) == ["a b\t", "empty", LONG_KEY, "w.warc.gz", "w.warc.gz"]
    assert listed(capsys, "--status", "failed") == listed(capsys, "--warning", "empty_input") == ["empty"]
    assert (
        listed(capsys, "--quality-below", "0.5")
        == listed(capsys, "--warning", "javascript_required")
        == [LONG_KEY]
    )
    assert (
        listed(capsys, "--site", "bread.example") == listed(capsys, "a", "--min-quality", "0.5") == ["a b\t"]
    )
    assert listed(capsys, "--stale") == listed(capsys, "--model", "other") == []
    assert main(["results", "a"]) == 0 and "'a b\\t'" in capsys.readouterr().out


def test_backfill_redoes_only_what_passes_the_filters(corpus, capsys, tmp_path):
    main(["backfill", corpus.pages.address(), "--quality-below", "0.5"])
    assert [pointer.key for pointer in peek(corpus.stack["IngestQueue"], 10)] == [LONG_KEY]
    store = ModelStore(corpus.stack.bucket("Models"))
    store.promote(store.publish(bundle_named(tmp_path, "newer")), "test", None, None)
    corpus.modules.clear()
    corpus.drain()
    assert listed(capsys, "--model", "newer") == [LONG_KEY]
    main(["backfill", corpus.pages.address(), "--stale"])
    assert "queued 2 objects" in capsys.readouterr().out
    corpus.drain()
    assert listed(capsys, "--stale") == []


def exported(folder, columns):
    return duckdb.sql(f"SELECT {columns} FROM '{folder}/results/*.parquet' ORDER BY key, url").fetchall()


def test_an_export_follows_the_bucket(corpus, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(parquet_parts, "MOST_ROWS", 2)
    assert main(["export", str(tmp_path)]) == 0
    assert exported(tmp_path, "key, metadata['crawl'], http_status") == [
        ("a b\t", "spring", None),
        (LONG_KEY, None, None),
        *[("w.warc.gz", None, 200)] * 2,
    ]
    corpus.pages.put("a b\t", article("newer"))
    corpus.drain()
    main(["delete", LONG_KEY])
    capsys.readouterr()
    main(["export", str(tmp_path)])
    assert capsys.readouterr().out == "1 written, 1 without a result, 2 unchanged, 1 removed\n"
    assert exported(tmp_path, "contains(content, 'newer')") == [(True,), (False,), (False,)]


def test_an_interrupted_export_carries_on(corpus, tmp_path, capsys):
    corpus.once_before(lambda request: request.path.endswith(".jsonl"), denied)
    assert main(["export", str(tmp_path)]) == 1
    assert main(["export", str(tmp_path)]) == 0
    assert "2 written, 2 unchanged" in capsys.readouterr().out and len(exported(tmp_path, "key")) == 4


def test_the_documented_query_runs_and_the_athena_table_has_every_column(corpus, tmp_path, monkeypatch):
    query, table = re.findall(r"```sql\n(.*?)```", (ROOT / "docs" / "corpus.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    main(["export", "corpus"])
    assert sum(row[1] for row in duckdb.sql(query).fetchall()) == 4
    assert re.findall(r"[(,]\s+`(\w+)` ", table) == export_schema().names


def left_of(aws):
    """All but tombstones and the site's emptied corrections."""
    buckets = (aws.results.bucket, aws.stack.bucket("Training"))
    keys = [item["Key"] for bucket in buckets for item in bucket.objects()]
    versions = client("s3").list_object_versions(Bucket=aws.pages.name)
    keys += [item["Key"] for kind in ("Versions", "DeleteMarkers") for item in versions.get(kind, ())]
    return sorted(key for key in keys if not key.startswith(("_pagepith/deleted/", "_pagepith/corrections/")))


def test_a_deletion_takes_all_that_came_from_the_page_and_late_events_bring_nothing_back(deploy):
    aws = deploy({**ALL_DOUBTFUL, "ResultFiles": "both"})
    for key, body in (
        ("a", ARTICLE),
        ("a", article("newer")),
        ("ab", b""),
        ("w.warc.gz", warc(pages("one"))),
    ):
        aws.pages.put(key, body)
    aws.drain()
    aws.api.post("/corrections", json={"key": "a", "drop": ["h2"]}).raise_for_status()
    assert main(["delete", "a", aws.pages.address("w.warc.gz")]) == 0
    aws.announce("a")
    aws.announce("w.warc.gz")
    aws.drain()
    assert left_of(aws) == ["ab", "ab.json"]
    assert main(["delete", "a"]) == 1
    aws.pages.put("a", ARTICLE)
    aws.drain()
    assert (aws.record("a").status, aws.record("a").result.correction_ids) == ("final", [])


@pytest.mark.parametrize("suffix", [".json", ".md", ".jsonl"])
def test_a_write_that_was_on_its_way_is_taken_back(aws, suffix):
    key, body = ("w.warc.gz", warc(pages("one"))) if suffix == ".jsonl" else ("a", ARTICLE)
    aws.pages.put(key, body)
    aws.once_before(writes(suffix), lambda: main(["delete", key]) or None)
    aws.drain()
    assert left_of(aws) == []


def test_an_object_in_another_bucket_stays_but_is_not_extracted_again(deploy):
    aws = deploy({**ALL_FINAL, "BackfillBucket": "crawl"})
    client("s3").create_bucket(Bucket="crawl")
    Bucket("crawl").put("a", ARTICLE)
    for command in (
        ["backfill", "s3://crawl"],
        ["delete", "s3://crawl/a"],
        ["backfill", "s3://crawl", "--redo"],
    ):
        assert main(command) == 0
        aws.drain()
    assert left_of(aws) == [] and Bucket("crawl").head("a")


def test_the_api_deletes_its_own_pages(deploy):
    aws = deploy(ALL_DOUBTFUL)
    with aws.api as api:
        path = f"/results/{api.post('/extract', content=ARTICLE).json()['id']}"
        assert api.delete(path).status_code == 200
        aws.drain()
        assert (api.get(path).status_code, api.delete(path).status_code, left_of(aws)) == (404, 404, [])


@pytest.mark.parametrize(
    ("choice", "suffixes"),
    [("none", []), ("chunks", [".chunks.jsonl"]), ("both", [".chunks.jsonl", ".md"])],
)
def test_a_parameter_chooses_the_files_beside_the_record(deploy, choice, suffixes):
    aws = deploy({**ALL_FINAL, "ResultFiles": choice})
    aws.pages.put("a", ARTICLE)
    aws.drain()
    assert {item["Key"] for item in aws.results.bucket.objects()} == {f"a{s}" for s in (".json", *suffixes)}
    aws.results.bucket.put("a.md", b"from before the parameter was changed")
    aws.pages.put("a", article("newer"))
    aws.drain()
    assert all(b"newer" in aws.results.bucket.read(item["Key"])[0] for item in aws.results.bucket.objects())


def test_two_objects_with_one_url_have_their_own_chunk_ids_which_an_export_shares(deploy, tmp_path):
    aws = deploy({**ALL_FINAL, "ResultFiles": "chunks"})
    for key in "ab":
        aws.pages.put(key, ARTICLE, Metadata={"url": "https://crumb.example/winter"})
    aws.drain()
    lines = b"".join(aws.results.bucket.read(f"{key}.chunks.jsonl")[0] for key in "ab").splitlines()
    assert main(["export", str(tmp_path), "--format", "chunks"]) == 0
    assert sorted(json.loads(line)["id"] for line in lines) == sorted(chunks_in(tmp_path)) != []


def test_each_final_result_is_announced_even_if_the_first_try_fails(deploy):
    aws = deploy({**ALL_DOUBTFUL, "ResultEventBus": "news"})
    queue = client("sqs").create_queue(QueueName="heard")["QueueUrl"]
    arn = client("sqs").get_queue_attributes(QueueUrl=queue, AttributeNames=["QueueArn"])["Attributes"][
        "QueueArn"
    ]
    client("events").put_rule(Name="r", EventBusName="news", EventPattern='{"source": ["pagepith"]}')
    client("events").put_targets(Rule="r", EventBusName="news", Targets=[{"Id": "q", "Arn": arn}])
    aws.once_before(calls("PutEvents"), denied)
    aws.pages.put("a", ARTICLE, Metadata={"crawl": "spring"})
    aws.drain()
    aws.announce("a")
    (message,) = client("sqs").receive_message(QueueUrl=queue, MaxNumberOfMessages=10)["Messages"]
    event = json.loads(message["Body"])
    assert (event["detail-type"], event["detail"]["result"]["key"]) == ("Result Final", "a.json")
    assert event["detail"]["page"]["metadata"] == aws.record("a").metadata == {"crawl": "spring"}
