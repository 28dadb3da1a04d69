"""What `make run` and `make soak` run."""

import json
import re
import subprocess
import sys

from infra.soak.audit import audit
from infra.soak.traffic import Upload
from infra.templates import ROOT
from tests.cloud.harness import ARTICLE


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


def test_a_small_soak():
    # With this seed the first worker is throttled and killed within its first few pages.
    output = run("infra.soak", "--pages", "samples", "--uploads", 80, "--seed", 9)
    for fault in (
        "overwrites",
        "duplicated events",
        "reordered events",
        "throttled calls",
        "killed workers",
        "poison",
    ):
        assert re.search(rf"[1-9]\d*  {fault}", output), output
    assert "\n0 problems" in output


def test_the_audit_finds_each_kind_of_loss(aws):
    newest = {
        key: Upload(f"https://a.example/{key}", "page") for key in ("fine", "stale", "lost", "markdown")
    }
    for key, upload in newest.items():
        aws.pages.put(key, ARTICLE, Metadata={"url": upload.url})
    aws.drain()
    assert audit(aws.stack, newest)[1] == []
    aws.pages.put("stale", ARTICLE, Metadata={"url": newest["stale"].url})
    aws.results.bucket.delete("lost.json")
    aws.results.bucket.put("markdown.md", b"other")
    aws.results.bucket.put("stray.json", b"{}")
    found = [problem.partition(":")[0] for problem in audit(aws.stack, newest)[1]]
    assert found == ["'stale'", "'lost'", "'markdown'", "'stray.json'"]
