import gzip
import json
from datetime import timedelta

import httpx
import pytest
from jsonschema import validate as validate_json
from openapi_spec_validator import validate

from infra.templates import ROOT
from pagepith import Extractor
from pagepith.cloud.api import endpoints, routes
from pagepith.cloud.api.openapi import document
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import forget_clients
from pagepith.cloud.documents import now
from pagepith.evaluation.corpus import read_corpus
from tests.cloud.harness import ALL_DOUBTFUL, ALL_FINAL, ARTICLE, article
from tests.pages import mhtml_of

HTML = ARTICLE.decode()
RIGHT_TEXT = "Water is the one ingredient whose temperature is easy to change."


@pytest.fixture
def api(aws):
    return aws.api


def test_extract_takes_raw_gzipped_and_json_pages(api):
    as_json = json.dumps({"html": HTML, "url": "https://a.example/x"}).encode()
    for body, headers in [
        (ARTICLE, {"Content-Type": "application/x-www-form-urlencoded"}),
        (gzip.compress(ARTICLE), {"Content-Type": "application/gzip"}),
        (gzip.compress(ARTICLE), {"Content-Encoding": "gzip"}),
        (as_json, {"Content-Type": "application/json; charset=utf-8"}),
        (gzip.compress(as_json), {"Content-Type": "application/gzip"}),
    ]:
        answer = api.post("/extract?url=https://a.example/x", content=body, headers=headers).json()
        assert (answer["fallback_follows"], answer["result"]["url"]) == (False, "https://a.example/x")
        assert "Warm the water" in answer["result"]["content"]
        validate_json(answer, {**document(), "$ref": "#/components/schemas/ExtractAnswer"})


def test_a_body_that_is_not_base64_is_taken_as_it_is(aws):
    event = {"routeKey": "POST /extract", "body": article("crème").decode(), "isBase64Encoded": False}
    assert "crème" in json.loads(aws.invoke("ApiFunction", event)["body"])["result"]["content"]


def test_a_doubtful_page_is_answered_at_once_and_finalised_with_the_same_options(deploy):
    aws = deploy(ALL_DOUBTFUL)
    api = aws.api
    answer = api.post(
        "/extract", json={"html": HTML, "url": "https://a.example/é", "options": {"exclude": ["h2"]}}
    ).json()
    assert answer["fallback_follows"]
    assert api.get(f"/results/{answer['id']}").json()["status"] == "provisional"
    aws.drain()
    final = api.get(f"/results/{answer['id']}").json()
    assert (final["status"], final["result"]["url"]) == ("final", "https://a.example/é")
    assert "Warm the water" not in final["result"]["content"] + answer["result"]["content"]


def test_extract_still_answers_when_the_page_cannot_be_kept(deploy):
    aws = deploy(ALL_DOUBTFUL)
    aws.deny(lambda request: request.method == "PUT")
    answer = aws.api.post("/extract", content=ARTICLE).json()
    assert not answer["fallback_follows"]
    assert "fallback_unavailable" in answer["result"]["warnings"]


@pytest.mark.parametrize(("body", "status"), [(ARTICLE, "final"), (b"", "failed")])
def test_an_upload_goes_from_pending_to_its_result(aws, api, body, status):
    created = api.post("/pages")
    assert created.status_code == 201
    address = f"/results/{created.json()['id']}"
    assert api.get(address).json()["status"] == "pending"
    httpx.put(created.json()["upload_url"], content=body).raise_for_status()
    aws.drain()
    assert api.get(address).json()["status"] == status


def test_an_address_is_signed_for_the_buckets_own_region(monkeypatch, request):
    monkeypatch.delenv("AWS_ENDPOINT_URL")  # Signing makes no call.
    monkeypatch.setenv("AWS_DEFAULT_REGION", "eu-west-1")
    forget_clients()
    request.addfinalizer(forget_clients)
    address = Bucket("pages").presign("put_object", "a", 60)
    assert address.startswith("https://pages.s3.eu-west-1.amazonaws.com/a?X-Amz-Algorithm=AWS4-HMAC-SHA256")


def test_an_upload_that_never_comes_fails(api, monkeypatch):
    name = api.post("/pages", json={"url": "https://a.example/"}).json()["id"]
    monkeypatch.setattr(endpoints, "now", lambda: now() + timedelta(hours=1))
    assert api.get(f"/results/{name}").json()["error"]["code"] == "upload_expired"


def test_errors_are_json_with_the_right_status(deploy):
    api = deploy({**ALL_FINAL, "MaxPageBytes": "20000"}).api
    packed, as_json = {"Content-Encoding": "gzip"}, {"Content-Type": "application/json"}
    big = {"html": "a" * 20001, "options": {"max_bytes": 10**9}}
    for status, code, answer in [
        (400, "empty_input", api.post("/extract")),
        (400, "bad_request", api.post("/extract", content=b"{", headers=as_json)),
        (400, "bad_request", api.post("/extract", content=b'{"html": "\\ud800"}', headers=as_json)),
        (400, "bad_request", api.post("/extract", json={"url": "https://a.example/"})),
        (400, "bad_request", api.post("/extract", json={"html": HTML, "options": {"recall": 7}})),
        (400, "bad_request", api.post("/extract", json={"html": HTML, "options": {"colour": 1}})),
        (400, "bad_option", api.post("/extract", json={"html": HTML, "options": {"include": ["p >>> ["]}})),
        (400, "bad_request", api.post("/extract", content=gzip.compress(ARTICLE)[:99], headers=packed)),
        (413, "too_large", api.post("/extract", content=gzip.compress(b"a" * 10**6), headers=packed)),
        (413, "too_large", api.post("/extract", json=big)),
        (415, "not_html", api.post("/extract", content=b"%PDF-1.7\n\0")),
        (
            415,
            "unsupported_encoding",
            api.post("/extract", content=ARTICLE, headers={"Content-Encoding": "br"}),
        ),
        (404, "not_found", api.get(f"/results/{'0' * 32}")),
        (404, "not_found", api.get("/results/page.html")),
        (400, "bad_request", api.post("/corrections", json={"text": RIGHT_TEXT})),
        (
            400,
            "bad_request",
            api.post("/corrections", json={"html": "<p>No address</p>", "text": "No address"}),
        ),
        (422, "bad_data", api.post("/corrections", json={"html": HTML, "text": "zebra quantum invoice"})),
    ]:
        assert (answer.status_code, answer.json()["error"]["code"]) == (status, code)


def test_server_errors_give_nothing_away(aws, api, monkeypatch):
    aws.deny(lambda request: request.method == "PUT")
    monkeypatch.setattr(Extractor, "extract", lambda *_, **__: {}["secret"])
    answers = [api.post("/pages"), api.post("/extract", content=ARTICLE)]
    assert [answer.status_code for answer in answers] == [503, 500]
    assert not any(word in answer.text for answer in answers for word in ("secret", "AccessDenied"))


def test_an_answer_too_large_for_lambda_comes_through_s3(api, monkeypatch):
    monkeypatch.setattr(routes, "MAX_ANSWER_BYTES", 200)
    answer = api.post("/extract", content=ARTICLE)
    assert (answer.status_code, answer.json()["location"]) == (303, answer.headers["location"])
    assert "Warm the water" in httpx.get(answer.headers["location"]).json()["result"]["content"]


def test_a_signed_client_is_not_redirected_to_where_it_would_be_refused(api, monkeypatch):
    monkeypatch.setattr(routes, "MAX_ANSWER_BYTES", 200)
    sent = {"content": ARTICLE, "headers": {"x-amz-security-token": "t"}}
    redirect = api.post("/extract?redirect=true", **sent)
    assert (
        redirect.status_code,
        httpx.get(redirect.headers["location"], headers=sent["headers"]).status_code,
    ) == (303, 403)
    answer = api.post("/extract", **sent)
    assert answer.status_code == 202 and "Warm the water" in httpx.get(answer.json()["location"]).text


def test_a_large_answer_comes_gzipped_where_that_is_enough(api, monkeypatch):
    monkeypatch.setattr(routes, "MAX_ANSWER_BYTES", 3000)
    answer = api.post("/extract", content=ARTICLE)
    assert (
        answer.headers["content-encoding"] == "gzip"
        and "Warm the water" in answer.json()["result"]["content"]
    )
    assert api.post("/extract", content=ARTICLE, headers={"Accept-Encoding": "gzip;q=0"}).status_code == 303


@pytest.mark.parametrize("content_type", ["application/json", "text/html"])
def test_gzip_that_the_gateway_has_destroyed_is_named(api, content_type):
    answer = api.post("/extract", content=gzip.compress(ARTICLE), headers={"Content-Type": content_type})
    assert answer.status_code == 415 and "application/gzip" in answer.json()["error"]["message"]


def test_text_that_the_gateway_has_damaged_gets_a_warning(api):
    answer = api.post(
        "/extract",
        content=article("crème").decode().encode("cp1252", "replace"),
        headers={"Content-Type": "text/html"},
    )
    assert "body_not_utf8" in answer.json()["result"]["warnings"]


@pytest.mark.parametrize("page", [ARTICLE, gzip.compress(ARTICLE, mtime=0), HTML.encode("utf-16")])
def test_a_form_gives_what_its_file_would(api, page):
    form = api.post(
        "/extract", files={"file": ("a.html", page)}, data={"url": "https://a.example/", "links": "0"}
    )
    assert form.json() == api.post("/extract?url=https://a.example/&links=0", content=page).json()
    assert api.post("/extract", files={"a": ("a.html", page), "b": ("b.html", page)}).status_code == 400


def test_the_query_holds_options_and_the_rest_is_warned_of(api):
    answer = api.post("/extract?include=nav&include=footer&front_matter&colour=red", content=ARTICLE).json()
    result = answer["result"]
    assert "Privacy" in result["content"] and result["markdown"].startswith("---")
    assert (answer["ignored_parameters"], result["warnings"]) == (["colour"], ["unknown_parameter"])
    for query in ("recall=7", "comments=perhaps", "page_type=poem", "include=p["):
        assert api.post(f"/extract?{query}", content=ARTICLE).status_code == 400


def test_corrections_become_a_corpus(aws, api, tmp_path):
    upload = api.post("/pages", json={"url": "https://b.example/x"}).json()
    httpx.put(upload["upload_url"], content=gzip.compress(ARTICLE))
    for page in (
        {"html": HTML, "page_type": "article"},
        {"html": HTML, "page_type": "article"},
        {"id": upload["id"]},
    ):
        assert api.post("/corrections", json={**page, "text": RIGHT_TEXT}).status_code == 201
    training = aws.stack.bucket("Training")
    for item in training.objects():
        training.download(item["Key"], tmp_path / item["Key"])
    corpus = read_corpus(tmp_path / "corrections")
    assert {(page.site, page.text, page.page_type) for page in corpus} == {
        ("crumb.example", RIGHT_TEXT, "article"),
        ("b.example", RIGHT_TEXT, None),
    }
    assert [gzip.decompress(page.path.read_bytes()) for page in corpus] == [ARTICLE] * 2


def test_health_names_the_model(aws):
    answer = httpx.get(f"{aws.local.api_url}/health").json()
    assert (answer["model_version"], answer["warnings"]) == (Extractor().model_version, [])


def test_the_openapi_document_is_valid_current_and_the_templates(aws):
    validate(document())
    assert json.loads((ROOT / "docs" / "openapi.json").read_text()) == document(), "run `make openapi`"
    deployed = aws.local.deployment.named("Api").properties["Body"]["paths"]
    assert {f"{method.upper()} {path}" for path in deployed for method in deployed[path]} == set(
        routes.ROUTES
    )


def test_a_saved_page_is_read_from_the_bucket_and_by_the_api(aws, api):
    saved = mhtml_of(HTML, "https://a.example/saved")
    aws.pages.put("a.mhtml", saved, ContentType="multipart/related")
    aws.drain()
    answers = [
        aws.record("a.mhtml").result.model_dump(),
        api.post("/extract", content=saved).json()["result"],
    ]
    expected = Extractor().extract(HTML).content, "https://a.example/saved"
    assert [(answer["content"], answer["url"]) for answer in answers] == [expected] * 2


def test_a_page_that_runs_out_of_memory_fails_by_name_and_is_not_retried(aws, api, monkeypatch):
    monkeypatch.setattr(Extractor, "extract", lambda *_, **__: bytes(1 << 60))
    aws.pages.put("a.html", ARTICLE)
    aws.drain()
    answer = api.post("/extract", content=ARTICLE)
    assert (answer.status_code, answer.json()["error"]["code"]) == (422, "out_of_memory")
    assert aws.record("a.html").error.code == "out_of_memory"
