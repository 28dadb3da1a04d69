"""The API's formats, its list of results, and WARC files."""

import json

import httpx
import pytest

import pagepith
from pagepith.cloud.api import result_list, routes
from tests.cloud.harness import ALL_DOUBTFUL, ARTICLE
from tests.cloud.test_archives import pages, warc
from tests.cloud.test_fallback import keep_everything, local_tier


def lines_of(chunks):
    return "".join(f"{chunk.as_line()}\n" for chunk in chunks)


def test_extract_gives_each_format_as_the_library_does(aws):
    result = pagepith.extract(ARTICLE)
    for query, content_type, expected in [
        ("text", "text/plain", result.content),
        ("markdown", "text/markdown", result.markdown),
        ("html", "text/html", result.html),
        ("tei", "application/tei+xml", result.tei),
        (
            "chunks&chunk_size=300&chunk_overlap=50",
            "application/jsonl",
            lines_of(result.chunks(300, overlap=50)),
        ),
    ]:
        answer = aws.api.post(f"/extract?format={query}", content=ARTICLE)
        assert (answer.headers["content-type"].partition(";")[0], answer.text) == (content_type, expected)
        assert answer.headers["pagepith-status"] == "final" and "pagepith-warnings" not in answer.headers
    in_body = aws.api.post("/extract?format=html", json={"html": ARTICLE.decode(), "format": "text"})
    in_form = aws.api.post("/extract", files={"file": ("a", ARTICLE)}, data={"format": "text"})
    assert in_body.text == in_form.text == result.content
    for query in ("format=pdf", "format=chunks&chunk_size=0", "chunk_size=many", "chunk_overlap=1999"):
        assert aws.api.post(f"/extract?{query}", content=ARTICLE).status_code == 400


def test_a_stored_result_comes_in_each_format_and_markup_if_it_was_asked_for(aws):
    name, failed = aws.upload(ARTICLE, format="tei"), aws.upload(b"")
    assert aws.api.get(f"/results/{name}?format=text").json()["error"]["code"] == "no_result"
    aws.drain()
    result = pagepith.extract(ARTICLE)
    for query, expected in [
        ("text", result.content),
        ("markdown", result.markdown),
        ("tei", result.tei),
        ("chunks&chunk_size=300", lines_of(result.to_record().chunks(300))),
    ]:
        assert aws.api.get(f"/results/{name}?format={query}").text == expected
    assert aws.api.get(f"/results/{name}?format=html").status_code == 400
    answer = aws.api.get(f"/results/{failed}?format=text")
    assert answer.status_code == 409 and "empty_input" in answer.text


@pytest.mark.parametrize("fallback_wins", [True, False])
def test_markup_is_that_of_the_answer_that_won(deploy, monkeypatch, fallback_wins):
    aws = deploy(ALL_DOUBTFUL)
    local_tier(monkeypatch, keep_everything if fallback_wins else lambda first: first)
    first = aws.api.post("/extract?format=html", content=ARTICLE)
    address = f"/results/{first.headers['pagepith-id']}?format=html"
    assert (first.headers["pagepith-status"], aws.api.get(address).text) == ("provisional", first.text)
    aws.drain()
    final = aws.api.get(address)
    assert final.headers["pagepith-status"] == "final" and "<h2>Warm the water" in final.text
    assert ("Privacy" in final.text) == fallback_wins


def test_a_large_answer_in_another_format_comes_through_s3_with_its_type(aws, monkeypatch):
    monkeypatch.setattr(routes, "MAX_ANSWER_BYTES", 200)
    answer = aws.api.post("/extract?format=markdown", content=ARTICLE, headers={"Authorization": "Bearer t"})
    assert (answer.status_code, answer.headers["pagepith-status"]) == (202, "final")
    fetched = httpx.get(answer.json()["location"])
    assert fetched.text == pagepith.extract(ARTICLE).markdown
    assert fetched.headers["content-type"].startswith("text/markdown")


def test_results_are_listed_a_few_at_a_time_with_filters(aws, monkeypatch):
    def listed(**query):
        answer = aws.api.get("/results", params=query).raise_for_status().json()
        return answer["results"] + (listed(**query | {"after": answer["next"]}) if answer["next"] else [])

    aws.pages.put("b é", ARTICLE, Metadata={"url": "https://b.example/"})
    aws.pages.put("empty", b"")
    name = aws.upload(ARTICLE)
    aws.drain()
    whole = listed()
    assert [(each["key"], each["id"]) for each in whole] == [
        (f"api/{name}", name),
        ("b é", None),
        ("empty", None),
    ]
    assert "Warm the water" not in json.dumps(whole)
    for limit in ("MOST_RECORDS", "MOST_OBJECTS", "MOST_BYTES"):
        with monkeypatch.context() as patch:
            patch.setattr(result_list, limit, 1)
            assert len(aws.api.get("/results").json()["results"]) == 1 and listed() == whole
    assert listed(status="failed") == listed(warning="empty_input") == whole[2:]
    assert (listed(site="b.example"), listed(prefix="api/")) == (whole[1:2], whole[:1])
    assert aws.api.get("/results?quality_below=7").status_code == 400


@pytest.mark.parametrize("packed", [True, False])
def test_a_warc_file_is_uploaded_extracted_with_its_options_and_deleted(aws, packed):
    name = aws.upload(warc(pages("quince", "medlar"), packed), warc=True, options={"exclude": ["h2"]})
    address = f"/results/{name}"
    assert aws.api.get(address).json()["status"] == "pending"
    aws.drain()
    (part,) = aws.api.get(address).json()["archive"]["parts"]
    contents = [json.loads(line)["result"]["content"] for line in httpx.get(part["url"]).text.splitlines()]
    assert part["pages"] == 2 and "quince" in contents[0] and "Warm the water" not in contents[1]
    assert [each["id"] for each in aws.api.get("/results").json()["results"]] == [name]
    assert aws.api.get(f"{address}?format=text").status_code == 400
    assert aws.api.post("/pages", json={"warc": True, "format": "html"}).status_code == 400
    assert aws.api.delete(address).status_code == 200 and aws.places_with("quince") == []
