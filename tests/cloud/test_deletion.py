"""Deleted means deleted. Each test searches every bucket, queue and table for a word of the page."""

import json
import re

import duckdb
import pytest
from werkzeug.wrappers import Request, Response

from pagepith.cli.main import main
from pagepith.cloud.api import routes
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


def delete(key):
    return lambda: main(["delete", key]) or None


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


@pytest.mark.parametrize(
    "step",
    [
        "_pagepith/labels/",
        "corrections/ground-truth/",
        "corrections/html/",
        "_pagepith/corrections/",
        "/a.json",
    ],
)
def test_a_correction_that_was_on_its_way_brings_nothing_back(aws, step):
    aws.pages.put("a", PAGE)
    aws.drain("IngestQueue")
    aws.once_before(under(step), delete("a"))
    answer = aws.api.post("/corrections", json={"key": "a", "drop": ["h2"], "title": WORD})
    aws.drain()
    assert answer.status_code in (201, 404) and aws.places_with(WORD) == []
    assert aws.api.get("/corrections").json()["corrections"] == []


def test_a_correction_that_fails_after_the_deletion_takes_back_what_it_wrote(aws):
    aws.pages.put("a", PAGE)
    aws.drain("IngestQueue")
    aws.once_before(under("corrections/html/"), delete("a"))
    aws.once_before(under("_pagepith/corrections/"), denied)
    answer = aws.api.post("/corrections", json={"key": "a", "drop": ["h2"], "title": WORD})
    assert (answer.status_code, aws.places_with(WORD)) == (404, [])


def test_a_large_answer_that_was_on_its_way_is_taken_back(aws, monkeypatch):
    name = aws.upload(PAGE)
    aws.drain("IngestQueue")
    monkeypatch.setattr(routes, "MAX_ANSWER_BYTES", 200)
    aws.once_before(under("_pagepith/answers/"), delete(f"api/{name}"))
    assert aws.api.get(f"/results/{name}").status_code == 404 and aws.places_with(WORD) == []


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


def test_a_correction_of_a_page_that_is_replaced_meanwhile_is_refused(aws):
    aws.pages.put("a", PAGE)
    aws.once_before(under("corrections/html/"), lambda: aws.pages.put("a", ARTICLE) and None)
    assert aws.api.post("/corrections", json={"key": "a", "drop": ["h2"]}).status_code == 409
    assert aws.api.get("/corrections").json()["corrections"] == []
