"""Deleted means deleted. Each test searches every bucket, queue and table for a word of the page."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from unittest import mock

import duckdb
import pytest
from werkzeug.wrappers import Request, Response

from pagepith.cli.main import main
from pagepith.cloud.api import endpoints, routes
from pagepith.cloud.errors import ConflictError
from pagepith.cloud.extraction import leases
from pagepith.cloud.extraction.erasure import Erasure
from pagepith.cloud.extraction.results import ResultStore
from tests.cloud.harness import ALL_DOUBTFUL, ARTICLE, article, denied, writes
from tests.cloud.test_archives import pages, warc
from tests.cloud.test_fallback import keep_everything, local_tier

WORD = "quince"
PAGE = article(WORD)
SECOND_TEXT = "Water is the one ingredient whose temperature is easy to change."


@pytest.fixture
def aws(deploy, serve):
    """A stack with every part that keeps something. Its language model keeps every block."""

    @Request.application
    def model(request):
        shown = re.findall(r"^(\d+) ", request.json["messages"][1]["content"], re.MULTILINE)
        choice = {"finish_reason": "stop", "message": {"content": ", ".join(shown)}}
        return Response(json.dumps({"choices": [choice]}))

    llm = {"LlmProvider": "openai", "LlmModel": "m", "LlmBaseUrl": serve(model), "KeepLlmAnswers": "true"}
    return deploy({**ALL_DOUBTFUL, **llm, "ResultFiles": "both", "SiteMemory": "true"})


def kinds(places):
    return {re.sub("[0-9a-f]{12,}", "*", place) for place in places}


def under(prefix, suffix=""):
    return lambda request: writes(suffix)(request) and prefix in request.path


def test_delete_clears_every_place_that_holds_a_pages_text(aws, monkeypatch):
    name = aws.upload(PAGE, format="html")
    aws.pages.put("w.warc", warc(pages(WORD)))
    aws.pages.put("other", article("medlar"))
    aws.drain()
    aws.pages.put(f"api/{name}", PAGE + b"<!-- again -->")
    aws.api.post("/corrections", json={"id": name, "drop": ["h2"], "title": WORD}).raise_for_status()
    aws.api.post(
        "/corrections", json={"html": f"{PAGE.decode()}<!-- again -->", "drop": ["h1"], "title": WORD}
    )
    with monkeypatch.context() as patch:
        patch.setattr(routes, "MAX_ANSWER_BYTES", 200)
        assert aws.api.get(f"/results/{name}").status_code == 303
    aws.results.bucket.put(aws.results.scratch_key(f"answer api/{name}"), WORD.encode())
    aws.results.bucket.put(f"w.warc.parts/{'0' * 12}/000000.jsonl", f"an earlier split's {WORD}".encode())
    aws.results.bucket.put("w.warc.parts/mine.html.md", b"medlar")
    assert kinds(aws.places_with(WORD)) == {
        "PagesBucket/api/*",
        "PagesBucket/w.warc",
        "ResultsBucket/api/*.json",
        "ResultsBucket/api/*.md",
        "ResultsBucket/api/*.chunks.jsonl",
        "ResultsBucket/w.warc.parts/*/000000.jsonl",
        "ResultsBucket/_pagepith/answers/*/*",
        "ResultsBucket/_pagepith/scratch/*",
        "ResultsBucket/_pagepith/corrections/*",
        "TrainingBucket/corrections/html/*.html.gz",
        "TrainingBucket/corrections/ground-truth/*.json",
        "TrainingBucket/model-labelled/html/*.html.gz",
        "TrainingBucket/model-labelled/ground-truth/*.json",
    }
    others = aws.places_with("medlar")
    assert aws.api.delete(f"/results/{name}").status_code == 200 and main(["delete", "w.warc"]) == 0
    assert aws.places_with(WORD) == []
    aws.drain()
    assert (aws.places_with(WORD), aws.places_with("medlar")) == ([], others)


def test_a_page_sent_to_extract_expires_and_is_no_part_of_the_corpus(aws, tmp_path, capsys):
    name, kept = aws.api.post("/extract", content=PAGE).json()["id"], aws.upload(ARTICLE)
    aws.drain()
    assert aws.api.get(f"/results/{name}").json()["fallback"]["winner"] == "language_model"

    def expires(place):
        bucket, _, key = place.partition("/")
        rules = aws.local.deployment.named(bucket).properties["LifecycleConfiguration"]["Rules"]
        return any(key.startswith(rule.get("Prefix", "")) for rule in rules if "ExpirationInDays" in rule)

    assert (places := aws.places_with(WORD)) and all(map(expires, places))
    assert not any(expires(f"{bucket}/api/{kept}") for bucket in ("PagesBucket", "ResultsBucket"))
    assert [each["id"] for each in aws.api.get("/results").json()["results"]] == [kept]
    main(["export", str(tmp_path)])
    assert duckdb.sql(f"SELECT key FROM '{tmp_path}/results/*.parquet'").fetchall() == [(f"api/{kept}",)]
    main(["backfill", aws.pages.address(), "--redo"])
    assert "queued 1 object" in capsys.readouterr().out


def test_the_correction_of_a_page_that_has_expired_is_deleted_by_the_pages_id(aws):
    name = aws.api.post("/extract", content=PAGE).json()["id"]
    aws.api.post("/corrections", json={"id": name, "drop": ["h2"]}).raise_for_status()
    key = f"api/expiring/{name}"
    aws.pages.delete(key, VersionId=aws.pages.versions(key)[0])
    aws.results.remove(aws.pointer(key))
    assert aws.places_with(WORD)
    assert aws.api.delete(f"/results/{name}").status_code == 200 and aws.places_with(WORD) == []


@pytest.mark.parametrize("dies", [False, True])
@pytest.mark.parametrize(
    "write",
    [writes("a.md"), under("_pagepith/labels/"), under("model-labelled/html/")],
    ids=["md", "note", "label"],
)
def test_a_worker_takes_back_what_it_wrote_after_the_deletion(aws, write, dies):
    def delete_and_maybe_die():
        main(["delete", "a"])
        if dies:
            aws.once_before(lambda request: request.method in ("GET", "HEAD"), denied)

    aws.pages.put("a", PAGE)
    aws.once_before(write, delete_and_maybe_die)
    aws.drain()
    assert aws.pages.head("a") is None and aws.places_with(WORD) == []


def correcting(aws, name):
    return aws.api.post("/corrections", json={"id": name, "drop": ["h2"], "title": WORD})


def withdrawing(aws, name):
    (correction,) = aws.api.get("/corrections").json()["corrections"]
    return aws.api.delete(f"/corrections/{correction['id']}")


def reading(aws, name):
    with mock.patch.object(routes, "MAX_ANSWER_BYTES", 200):
        return aws.api.get(f"/results/{name}")


# Each request, the write before which the deletion begins, and the request's status if it lives.
COPYING = {
    (correcting, "_pagepith/labels/"): 404,
    (correcting, "corrections/ground-truth/"): 404,
    (correcting, "corrections/html/"): 404,
    (correcting, "_pagepith/corrections/"): 404,
    (correcting, "results/api/"): 201,
    (correcting, ".md"): 201,
    (withdrawing, ".md"): 200,
    (reading, "_pagepith/answers/"): 303,
}


def uploaded(aws, call):
    name = aws.upload(PAGE)
    aws.drain("IngestQueue")
    if call is withdrawing:
        correcting(aws, name).raise_for_status()
    return name, aws.pointer(f"api/{name}")


@pytest.mark.parametrize(("call", "step"), list(COPYING))
def test_a_deletion_waits_for_a_request_that_is_copying_the_page(aws, call, step):
    (name, pointer), deletions, is_waiting = uploaded(aws, call), [], Event()

    def begin_deletion():
        aws.once_before(lambda sent: sent.method == "HEAD" and "scratch/" in sent.path, is_waiting.set)
        deletions.append(thread.submit(Erasure(aws.results, aws.stack.bucket("Training")), pointer))
        is_waiting.wait(10)

    with ThreadPoolExecutor(1) as thread:
        aws.once_before(under(step), begin_deletion)
        assert call(aws, name).status_code == COPYING[call, step] and deletions[0].result()
    aws.drain()
    assert is_waiting.is_set() and aws.places_with(WORD) == []
    assert aws.api.get("/corrections").json()["corrections"] == []


@pytest.mark.parametrize(("call", "step"), list(COPYING))
def test_a_deletion_succeeds_only_once_a_killed_request_can_write_no_more(aws, monkeypatch, call, step):
    name, pointer = uploaded(aws, call)

    def delete_and_kill():
        with suppress(ConflictError):
            Erasure(aws.results, aws.stack.bucket("Training"), 0)(pointer)
        aws.deny(lambda request: not under(step)(request))

    aws.once_before(under(step), delete_and_kill)
    assert call(aws, name).status_code == 503
    aws.local.moto.interceptors.pop()
    monkeypatch.setattr(endpoints, "DELETION_WAIT_SECONDS", 0)
    assert aws.api.delete(f"/results/{name}").status_code == 503
    monkeypatch.setattr(leases, "LEASE_SECONDS", -1)
    assert aws.api.delete(f"/results/{name}").status_code == 200 and aws.places_with(WORD) == []


@pytest.mark.parametrize("call", [correcting, withdrawing, reading])
def test_a_request_that_comes_during_a_deletion_copies_nothing(aws, call):
    name, pointer = uploaded(aws, call)
    aws.results.bury(pointer, aws.record(pointer.key).source.revision)
    aws.deny(lambda request: writes("")(request) and not re.search("scratch/|_pagepith/corr", request.path))
    assert call(aws, name).status_code == (200 if call is withdrawing else 404)


def test_a_lease_outlasts_the_function_that_holds_it(aws):
    timeout = aws.local.deployment.named("ApiFunction").properties["Timeout"]
    assert endpoints.DELETION_WAIT_SECONDS < timeout < leases.LEASE_SECONDS


def correct(aws):
    return aws.api.post("/corrections", json={"key": "a", "text": SECOND_TEXT}).json()["correction_id"]


@pytest.mark.parametrize("queue", ["IngestQueue", "FallbackQueue"])
def test_a_slow_worker_does_not_overwrite_a_newer_correction(deploy, monkeypatch, queue):
    aws, made = deploy(ALL_DOUBTFUL), []
    local_tier(monkeypatch, keep_everything)
    aws.pages.put("a", ARTICLE)
    if queue == "FallbackQueue":
        aws.drain("IngestQueue")
    aws.once_before(writes("a.json"), lambda: made.append(correct(aws)))
    aws.drain()
    assert (aws.record("a").status, aws.record("a").result.correction_ids) == ("final", made)


def test_a_result_that_was_begun_before_a_correction_does_not_pass_for_a_corrected_one(deploy, monkeypatch):
    aws, update = deploy(ALL_DOUBTFUL), ResultStore.update
    local_tier(monkeypatch, lambda first: first)
    aws.pages.put("a", ARTICLE)
    aws.drain("IngestQueue")

    def after_the_fallback(*arguments):
        monkeypatch.setattr(ResultStore, "update", update)
        aws.drain("FallbackQueue")
        return update(*arguments)

    monkeypatch.setattr(ResultStore, "update", after_the_fallback)
    name = correct(aws)
    assert aws.record("a").result.correction_ids == [name]


def test_a_withdrawal_that_failed_half_way_is_finished_by_the_next_try(aws):
    aws.pages.put("a", ARTICLE)
    address = f"/corrections/{correct(aws)}"
    aws.once_before(writes("a.json"), denied)
    assert [aws.api.delete(address).status_code for _ in range(3)] == [503, 200, 404]
    assert aws.record("a").result.correction_ids == []


def test_a_withdrawal_that_failed_before_the_index_reaches_warm_functions_at_the_next_try(aws):
    aws.pages.put("a", ARTICLE)
    name = correct(aws)
    aws.pages.put("a", ARTICLE)
    aws.drain("IngestQueue")
    aws.once_before(writes("corrections/index"), denied)
    assert aws.api.delete(f"/corrections/{name}").status_code == 503
    del aws.modules["ApiFunction"]
    assert aws.api.delete(f"/corrections/{name}").status_code == 200
    aws.pages.put("a", ARTICLE)
    aws.drain("IngestQueue")
    assert aws.record("a").result.correction_ids == []


def test_a_correction_of_a_page_that_is_replaced_meanwhile_is_refused(aws):
    aws.pages.put("a", PAGE)
    aws.once_before(under("corrections/html/"), lambda: aws.pages.put("a", ARTICLE) and None)
    assert aws.api.post("/corrections", json={"key": "a", "drop": ["h2"]}).status_code == 409
    assert aws.api.get("/corrections").json()["corrections"] == []
