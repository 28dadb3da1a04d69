import gzip
import itertools
import multiprocessing
import os

import pytest

import pagepith
from pagepith import Extracted, Failure, extract_many
from tests.pages import article, warc_of


def outline(outcomes):
    return [outcome.record.title if isinstance(outcome, Extracted) else outcome.code for outcome in outcomes]


@pytest.mark.parametrize("workers", [1, 2])
def test_every_kind_of_input_in_order(tmp_path, workers):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/a.html").write_text(article("File"))
    (tmp_path / "folder/a.json").write_text('{"url": "https://a.example/file"}')
    (tmp_path / "folder/no-suffix").write_bytes(gzip.compress(article("Sniffed").encode()))
    response = (
        "https://a.example/w",
        "503 Down",
        {"Content-Type": "text/html"},
        article("Archived").encode(),
    )
    (tmp_path / "whole.warc.gz").write_bytes(gzip.compress(warc_of([response] * 2, gzip=False)))
    inputs = [
        tmp_path / "folder",
        str(tmp_path / "whole.warc.gz"),
        article("Text"),
        (article("Pair").encode(), "https://a.example/pair"),
        b"%PDF-1.4",
        tmp_path / "missing.html",
    ]
    outcomes = list(extract_many(inputs, workers=workers))
    assert outline(outcomes) == [
        "File",
        "Sniffed",
        "Archived",
        "Archived",
        "Text",
        "Pair",
        "not_html",
        "unreadable",
    ]
    assert [outcomes[n].record.url for n in (0, 2, 5)] == [
        f"https://a.example/{n}" for n in ("file", "w", "pair")
    ]
    assert "error_page" in outcomes[2].record.warnings
    done = {outcome.source for outcome in outcomes[:5]}
    assert outline(extract_many(inputs, workers=1, skip=done)) == ["Pair", "not_html", "unreadable"]


def test_an_endless_input_is_read_only_a_little_ahead():
    counter = itertools.count()
    outcomes = extract_many((article(f"Page {n}") for n in counter), workers=2)
    assert outline(itertools.islice(outcomes, 3)) == ["Page 0", "Page 1", "Page 2"]
    outcomes.close()
    assert next(counter) < 30


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="the patch must reach the workers")
def test_a_page_that_kills_or_breaks_its_worker_fails_alone(monkeypatch):
    extract = pagepith.Extractor.extract

    def fragile(self, html, *args, **kwargs):
        if html == "<kill>":
            os._exit(1)
        if html == "<break>":
            raise KeyError("a fault")
        return extract(self, html, *args, **kwargs)

    monkeypatch.setattr(pagepith.Extractor, "extract", fragile)
    outcomes = list(extract_many([article("A"), "<kill>", "<break>", *[article("B")] * 20], workers=2))
    assert outline(outcomes) == ["A", "worker_died", "internal_error", *["B"] * 20]
    assert isinstance(outcomes[1], Failure) and outcomes[1].source == "1"


def test_a_bad_model_fails_at_once(tmp_path):
    with pytest.raises(pagepith.PagepithError, match="bundle"):
        extract_many([article()], model=tmp_path)
