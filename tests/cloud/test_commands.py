"""What `make run` and `make soak` run."""

import gzip
import json
import subprocess
import sys

import pytest
from moto.s3.models import FakeKey

from infra.soak.audit import is_from, readable
from infra.soak.copies import copy_problems
from infra.soak.faults import FAULTS
from infra.soak.run import soak
from infra.soak.traffic import History, Upload
from infra.templates import ROOT
from pagepith.cloud.aws.messages import send_batch


def run(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", *map(str, arguments)], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_run_copies_one_result_for_each_sample(tmp_path):
    output = run("infra.local.run", "--pages", "samples", "--out", tmp_path, "--no-fallback")
    statuses = {path.stem: json.loads(path.read_text())["status"] for path in tmp_path.glob("*.json")}
    assert set(statuses) == {path.name for path in (ROOT / "samples").iterdir()}
    assert (statuses["empty.html"], statuses["javascript-shell.html"]) == ("failed", "provisional")
    assert f"left in the fallback queue: {list(statuses.values()).count('provisional')}\n" in output


@pytest.fixture(scope="module")
def files():
    return readable(sorted((ROOT / "samples").iterdir()))


def test_listing_versions_leaves_no_copies_of_the_bucket_in_memory(aws):
    for key in ("a.html", "b.html"):
        aws.pages.put(key, b"<p>Text")
    held = len(FakeKey.instances_tracked)
    assert len(aws.pages.versions("a.html")) == 1
    assert len(FakeKey.instances_tracked) == held


@pytest.mark.parametrize("cut", [b"<wbr>", b"&shy;", b"\xad", b"\xc2\xad"])
def test_the_audit_knows_a_word_that_the_markup_cuts(cut):
    page = b"<p>Appli%bcations" % cut
    assert is_from("Applications", page) and not is_from("Something else", page)


def test_a_small_soak(files, tmp_path):
    report = soak(files, 40, 0, {}, tmp_path)
    planned = (*FAULTS, "overtaken writes", "deletions under a write", "overwrites", "poison uploads")
    planned += ("corrections", "withdrawals", "deletions for good")
    assert (report.problems, [fault for fault in planned if not report.injected[fault]]) == ([], [])


@pytest.mark.parametrize(
    ("broken", "needs_a_race", "problem"),
    [
        ("reject-every-page", False, "ended with the error not_html"),
        ("other-text", False, "not those of a direct extraction"),
        ("unconditional-write", True, "from an older upload"),
    ],
)
def test_the_audit_catches_a_break(files, tmp_path, broken, needs_a_race, problem):
    """`make soak-breaks` tries all the others too."""
    report = soak(files, 1 if needs_a_race else 4, 0, {}, tmp_path, broken, with_scenes=needs_a_race)
    assert any(problem in found for found in report.problems)


def test_the_audit_finds_a_copy_in_an_old_version_or_a_queue_and_a_lost_correction(aws):
    deleted = Upload("", "page", ROOT, "soak1x", is_alone=False)
    corrected = Upload("", "page", ROOT, "soak2x", is_alone=True, correction="text")
    aws.pages.put("a", gzip.compress(b"soak1x"))
    aws.pages.delete("a")
    send_batch(aws.stack["FallbackDeadLetters"], ["soak1x"])
    problems = "\n".join(copy_problems(aws.local.deployment, {"a": History([corrected], [deleted])}))
    assert "copy in 'PagesBucket/a'" in problems and "copy in 'FallbackDeadLetters'" in problems
    assert "missing from TrainingBucket/corrections/html/" in problems
