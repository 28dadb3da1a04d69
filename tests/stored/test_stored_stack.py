"""A stack's buckets and an export as da1c9c1 left them, put back under today's functions.

That stack had one corrected page, one deleted page, a message out of attempts and an interrupted backfill.
"""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from infra.local.stack import LocalStack
from pagepith.cli.main import main
from pagepith.cloud.aws.queues import peek
from pagepith.cloud.extraction.attempts import Attempts
from tests.cloud.harness import ALL_FINAL, Harness
from tests.stored.documents import only_fields_of

HERE = Path(__file__).parent
STACK = HERE / "stack-2"
OTHER_PAGE = (HERE / "pages" / "mill-1.html").read_bytes()


@pytest.fixture
def aws():
    with LocalStack(ALL_FINAL) as local:
        for name in ("Results", "Training"):
            for path in filter(Path.is_file, (STACK / name).rglob("*")):
                local.stack.bucket(name).put(path.relative_to(STACK / name).as_posix(), path.read_bytes())
        yield Harness(local)


def test_a_final_record_opens_whole(aws):
    stored = json.loads((STACK / "Results" / "corrected.html.json").read_bytes())
    assert only_fields_of(stored, json.loads(aws.record("corrected.html").to_bytes())) == stored


def test_a_tombstone_still_stops_a_late_event_and_lets_a_new_upload_through(aws):
    aws.announce("deleted.html")
    aws.announce("never-uploaded.html")
    assert aws.record("deleted.html") is None
    assert aws.record("never-uploaded.html").error.code == "page_deleted"
    aws.pages.put("deleted.html", OTHER_PAGE)
    aws.drain()
    assert aws.record("deleted.html").status == "final"


def test_a_correction_still_applies_to_its_site_and_is_deleted_with_its_page(aws):
    aws.pages.put("other.html", OTHER_PAGE, Metadata={"url": "https://mill.example/1"})
    aws.drain()
    result = aws.record("other.html").result
    assert result.content.endswith("© Mill 0")
    assert result.correction_ids == aws.record("corrected.html").result.correction_ids
    assert main(["delete", "corrected.html"]) == 0
    assert list(aws.stack.bucket("Training").objects()) == []


def test_a_message_s_attempts_still_count(aws):
    attempts = Attempts(aws.results, 3, aws.stack["IngestDeadLetters"])
    assert (attempts.begin("message-1"), attempts.begin("message-2")) == (False, True)


def test_an_interrupted_backfill_carries_on(aws, capsys):
    for key in ("corrected.html", "later.html"):
        aws.pages.put(key, OTHER_PAGE)
    aws.drain()
    assert main(["backfill", aws.pages.address()]) == 0
    assert "queued 2 objects (1 of them by an earlier run)" in capsys.readouterr().out
    assert [pointer.key for pointer in peek(aws.stack["IngestQueue"], 1)] == ["later.html"]


def test_an_export_carries_on(aws, tmp_path, capsys):
    folder = shutil.copytree(STACK / "export", tmp_path / "export")
    aws.pages.put("other.html", OTHER_PAGE)
    aws.drain()
    assert main(["export", str(folder)]) == 0
    assert "1 written, 1 unchanged" in capsys.readouterr().out
    (stored,) = pq.read_table(STACK / "export" / "results").to_pylist()
    first, second = pq.read_table(folder / "results").to_pylist()
    assert only_fields_of(stored, first) == stored and second["key"] == "other.html"
