"""Corrections and site rules in the default stack."""

import json

import pytest

from pagepith.cli.main import main
from pagepith.cloud.api import correcting
from pagepith.cloud.extraction import sweeps
from pagepith.cloud.extraction.api_keys import keys_of
from pagepith.cloud.extraction.listing import stored_pages
from pagepith.corrections.label import Label, corpus_keys
from tests.cloud.harness import ALL_DOUBTFUL
from tests.cloud.test_fallback import keep_everything, local_tier
from tests.gazette import PLEA, address, product, right_text, story, tides
from tests.pages import PROSE, warc_of


@pytest.fixture
def aws(deploy):
    return deploy({"ModelRefreshSeconds": "0"})


@pytest.fixture
def api(aws):
    return aws.api


def upload(aws, *numbers, host="gazette.example"):
    for number in numbers:
        aws.pages.put(f"{host}/{number}", story(number).encode(), Metadata={"url": address(number, host)})
    aws.drain()


def content(aws, number, host="gazette.example"):
    return aws.record(f"{host}/{number}").result.content


def test_a_correction_by_key_rewrites_teaches_and_is_withdrawn(aws, api):
    upload(aws, 0, 1)
    answer = api.post("/corrections", json={"key": "gazette.example/0", "text": right_text(0)})
    assert (answer.status_code, answer.json()["rewritten"]) == (201, True)
    name, record = answer.json()["correction_id"], aws.record("gazette.example/0")
    assert (record.status, record.result.content, record.result.correction_ids) == (
        "final",
        right_text(0),
        [name],
    )
    assert PLEA not in aws.markdown("gazette.example/0")
    upload(aws, 2)
    assert content(aws, 2) == right_text(2) and PLEA in content(aws, 1)
    assert api.post("/extract", json={"html": story(3), "url": address(3)}).json()["result"][
        "content"
    ] == right_text(3)
    for query, ids in [({}, [name]), ({"site": "gazette.example"}, [name]), ({"site": "other.example"}, [])]:
        assert [each["id"] for each in api.get("/corrections", params=query).json()["corrections"]] == ids

    assert api.delete(f"/corrections/{name}", params={"redo_site": "true"}).json()["rewritten"]
    assert PLEA in content(aws, 0)
    aws.drain()
    assert PLEA in content(aws, 2) and list(aws.stack.bucket("Training").objects()) == []
    assert api.delete(f"/corrections/{name}").status_code == 404


@pytest.mark.parametrize("moment", ["before the fallback", "after the fallback", "sent as html"])
def test_a_text_gives_the_same_result_whenever_it_comes(deploy, monkeypatch, moment):
    """Only the fallback keeps the price. A text that lacks it takes it out, so it gets no line of its own."""
    aws, (page, url) = deploy(ALL_DOUBTFUL), product("Mug", "24.95")
    local_tier(monkeypatch, keep_everything)
    name = aws.api.post("/pages", json={"url": url, "options": {"page_type": "product"}}).json()["id"]
    aws.pages.put(key := keys_of(name).page, page.encode())
    if moment != "sent as html":
        aws.drain("IngestQueue")
        assert "24.95 EUR" in aws.markdown(key)
    if moment == "after the fallback":
        aws.drain()
    named = {"html": page, "url": url} if moment == "sent as html" else {"key": key}
    aws.api.post("/corrections", json=named | {"text": PROSE}).raise_for_status()
    aws.drain()
    assert aws.markdown(key) == f"# Mug\n\n{PROSE.strip()}"


def test_selectors_change_the_answer_that_stands(deploy, monkeypatch):
    aws = deploy(ALL_DOUBTFUL)
    local_tier(monkeypatch, keep_everything)
    upload(aws, 0)
    aws.pages.put("courier.example/0", story(0).encode(), Metadata={"url": address(0, "courier.example")})
    aws.drain("IngestQueue")
    for host, had_fallback in (("gazette.example", True), ("courier.example", False)):
        aws.api.post("/corrections", json={"key": f"{host}/0", "drop": [".closing"]}).raise_for_status()
        assert ("Privacy" in content(aws, 0, host), PLEA in content(aws, 0, host)) == (had_fallback, False)


def test_the_log_names_the_page_that_is_corrected_withdrawn_or_deleted(aws, api, caplog):
    name = api.post("/pages", json={"url": address(0)}).json()["id"]
    aws.pages.put(key := keys_of(name).page, story(0).encode())
    aws.drain()
    caplog.clear()
    correction = api.post("/corrections", json={"id": name, "text": right_text(0)}).json()["correction_id"]
    api.delete(f"/corrections/{correction}")
    api.delete(f"/results/{name}")
    formatter = aws.module("ApiFunction")["logger"].registered_formatter
    lines = [json.loads(formatter.format(r)) for r in caplog.records if r.name != "werkzeug"]
    messages = [line["message"] for line in lines if line.get("key") == key]
    assert messages == ["corrected", "correction withdrawn", "deleted"]
    assert tides(0) not in json.dumps(lines)


def test_the_site_s_earlier_pages_are_redone_and_no_other_s(aws, api, monkeypatch):
    monkeypatch.setattr(sweeps, "RANGE_RESULTS", 2)
    upload(aws, 0, 1, 2, 3, 4)
    upload(aws, 0, host="courier.example")
    other = aws.record("courier.example/0")
    asked = {"key": "gazette.example/0", "keep": [".tides"], "drop": [".closing", "h1"], "redo_site": True}
    api.post("/corrections", json=asked).raise_for_status()
    aws.drain()
    assert [content(aws, number) for number in range(5)] == [right_text(number) for number in range(5)]
    assert aws.record("courier.example/0") == other


def test_a_site_s_pages_in_warc_files_are_redone_too(aws, api):
    for host in ("gazette.example", "courier.example"):
        response = (address(1, host), "200 OK", {"Content-Type": "text/html"}, story(1).encode())
        aws.pages.put(f"{host}.warc.gz", warc_of([response]))
    aws.drain()
    other = aws.record("courier.example.warc.gz")
    asked = {"html": story(0), "url": address(0), "text": right_text(0), "redo_site": True}
    assert api.post("/corrections", json=asked).json()["scope"] == "site"
    aws.drain()
    (page,) = stored_pages(aws.results, "gazette.example")
    assert page.result.content == right_text(1) and aws.record("courier.example.warc.gz") == other


def test_a_correction_that_no_other_page_follows_says_so(api):
    answer = api.post("/corrections", json={"html": story(0), "url": address(0), "text": tides(0)}).json()
    assert answer["scope"] == "page" and "this page only" in answer["note"]
    assert [each["scope"] for each in api.get("/corrections").json()["corrections"]] == ["page"]


def test_a_page_with_no_address_takes_the_one_that_its_correction_gives(aws, api):
    aws.pages.put("bare", story(0).encode())
    aws.drain()
    asked = {"key": "bare", "text": right_text(0)}
    assert api.post("/corrections", json=asked).status_code == 400
    api.post("/corrections", json=asked | {"url": address(0)}).raise_for_status()
    assert aws.record("bare").result.content == right_text(0)


@pytest.mark.parametrize(
    ("asked", "status"),
    [({"key": "absent", "drop": ["p"]}, 404), ({"key": "a.warc", "drop": ["p"]}, 400), ({"key": "a"}, 400)],
)
def test_a_bad_correction_is_refused(api, asked, status):
    assert api.post("/corrections", json=asked).status_code == status


def test_corrections_of_the_first_release_are_listed_in_pages_and_withdrawn(aws, api):
    training, names = aws.stack.bucket("Training"), [f"{n:024x}" for n in range(correcting.PAGE_SIZE + 1)]
    for name in names:
        training.put(
            corpus_keys("corrections", name)[1], Label(url=address(0), text="a").to_corpus_json("correction")
        )
    first = api.get("/corrections").json()
    second = api.get("/corrections", params={"after": first["next"]}).json()
    assert [each["id"] for each in first["corrections"] + second["corrections"]] == names and not second[
        "next"
    ]
    assert api.delete(f"/corrections/{names[0]}").status_code == 200


def test_the_stack_follows_pushed_rules_and_keeps_the_last_good_file(aws, tmp_path, capsys):
    rules = tmp_path / "rules.toml"
    rules.write_text('[[site]]\nmatch = "gazette.example"\nexclude = ".closing"')
    assert main(["rules", "push", str(rules)]) == main(["rules", "show"]) == 0
    assert rules.read_text() in capsys.readouterr().out
    upload(aws, 0)
    rules.write_text("[[site]]\nmatch = 3")
    assert main(["rules", "push", str(rules)]) == 2
    aws.stack.bucket("Models").put("site-rules.toml", b"[[site")
    upload(aws, 1)
    assert PLEA not in content(aws, 0) + content(aws, 1)
    assert aws.record("gazette.example/1").result.warnings == ["site_rules_refused"]
