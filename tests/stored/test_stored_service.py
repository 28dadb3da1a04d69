"""The service's records and messages as each release wrote them. A file is named for its class."""

import importlib
import json
import pkgutil
from pathlib import Path
from typing import get_args

import pytest

import pagepith
import pagepith.cloud
from pagepith.cloud.aws.messages import pointers_in_message
from pagepith.cloud.documents import Document
from pagepith.cloud.extraction.records import PageRecord, Status
from pagepith.evaluation.corpus import read_corpus
from tests.stored.documents import only_fields_of

SERVICE = Path(__file__).parent / "service-1"
FILES = sorted(Path(__file__).parent.glob("service-*/*.json"))


@pytest.fixture(scope="module")
def kinds():
    for module in pkgutil.walk_packages(pagepith.cloud.__path__, "pagepith.cloud."):
        importlib.import_module(module.name)
    return {kind.__name__: kind for kind in Document.__subclasses__()}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_version_1_document_opens_whole(kinds, path):
    opened = kinds[path.stem.partition("-")[0]].parse(path.read_bytes())
    stored = json.loads(path.read_bytes())
    assert only_fields_of(stored, json.loads(opened.to_bytes())) == stored


def test_every_kind_of_document_is_stored(kinds):
    assert {path.stem.partition("-")[0] for path in FILES} == kinds.keys()
    statuses = {PageRecord.parse(path.read_bytes()).status for path in SERVICE.glob("PageRecord-*")}
    assert statuses == set(get_args(Status))


def test_a_version_1_message_is_still_delivered():
    (pointer,) = pointers_in_message((SERVICE / "Pointer.json").read_text())
    assert pointer.key == "ニュース/crawl.warc.gz"


def test_a_message_that_asks_for_a_sweep_is_still_delivered():
    (pointer,) = pointers_in_message((SERVICE.with_name("service-2") / "Pointer-sweep.json").read_text())
    assert (pointer.sweep.site, pointer.sweep.keys) == ("mill.example", ("", "corrected.html.json"))


def test_a_version_1_record_that_gave_up_is_still_redriven():
    assert PageRecord.parse((SERVICE / "PageRecord-gave-up.json").read_bytes()).gave_up


def test_a_version_1_correction_is_still_a_labelled_page():
    (page,) = read_corpus(SERVICE / "corrections")
    (label,) = (SERVICE / "corrections" / "ground-truth").iterdir()
    stored = json.loads(label.read_bytes())
    truth = stored["ground_truth"]
    assert (page.url, page.page_type, page.language) == (
        stored["url"],
        stored["page_type"],
        stored["language"],
    )
    assert (page.text, page.title) == (truth["main_content"], truth["title"])
    assert (list(page.wanted), list(page.unwanted)) == (truth["with"], truth["without"])
    assert "Warm the water" in pagepith.extract(page.path.read_bytes()).content
