import json
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from pagepith.batch.output import LEDGER_NAME
from pagepith.cli.main import main
from tests.pages import article, warc_of


@pytest.fixture
def archive(tmp_path):
    folder = tmp_path / "archive"
    (folder / "sub").mkdir(parents=True)
    for name in ("a.html", "b.html", "sub/a.html"):
        (folder / name).write_text(article(f"Page {name}"))
    (folder / "style.css").write_text("p { color: red }")
    return folder


def command(archive, *more):
    return [
        "extract-batch",
        "--archive-dir",
        str(archive),
        "--output-dir",
        str(archive.parent / "out"),
        *more,
    ]


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_files_failures_and_archives(archive, capsys):
    (archive / "empty.html").touch()
    (archive / f"{'n' * 250}.html").write_text(article("Long name"))
    response = ("https://a.example/", "200 OK", {"Content-Type": "text/html"}, article("Archived").encode())
    (archive / "crawl.warc.gz").write_bytes(warc_of([response] * 2)[:-90])
    assert main(command(archive)) == 3
    out = archive.parent / "out"
    titles = sorted(json.loads(path.read_bytes())["title"] for path in out.rglob("*.json"))
    assert titles == ["Archived", "Long name", "Page a.html", "Page b.html", "Page sub/a.html"]
    assert (out / "sub/a.html.json").exists()
    failed = [(line["source"], line["code"]) for line in lines(out / "failed.jsonl")]
    assert failed == [("crawl.warc.gz", "bad_warc"), ("empty.html", "empty_input")]
    assert "5 extracted, 2 failed, 1 other files left out" in capsys.readouterr().err


def test_a_second_run_does_only_what_is_new_changed_or_lost(archive, capsys):
    run = command(archive, "--format", "markdown", "--workers", "1")
    assert main([*run, "--max-files", "2"]) == main(run) == 0
    assert "1 extracted, 2 done before" in capsys.readouterr().err
    (archive / "a.html").write_text(article(extra=" That has changed."))
    (archive.parent / "out/b.html.md").unlink()
    assert main(run) == 0
    assert "2 extracted, 1 done before" in capsys.readouterr().err
    assert "That has changed." in (archive.parent / "out/a.html.md").read_text()


@pytest.mark.parametrize("tear", [lambda data: data + b'{"source": "half', lambda data: data[:-20]])
def test_a_torn_last_line_is_mended(archive, tear):
    run, results = (
        command(archive, "--format", "jsonl", "--workers", "1"),
        archive.parent / "out/results.jsonl",
    )
    main(run)
    whole = results.read_bytes()
    results.write_bytes(tear(whole))
    assert (main(run), results.read_bytes()) == (0, whole)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_run_ends_with_each_page_once(archive, sent, status, capsys):
    for number in range(300):
        (archive / f"{number}.html").write_text(article(f"Page {number}"))
    run, results = (
        command(archive, "--format", "jsonl", "--workers", "2"),
        archive.parent / "out/results.jsonl",
    )
    with subprocess.Popen([sys.executable, "-m", "pagepith", *run], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (results.exists() and results.stat().st_size > 5000):
            time.sleep(0.002)
        process.send_signal(sent)
        # Standard error ends only when the workers have gone too.
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == status
    assert main(run) == 0
    assert "done before" in capsys.readouterr().err
    sources = [line["source"] for line in lines(results)]
    assert len(sources) == len(set(sources)) == 303


def test_other_settings_another_run_or_a_newer_ledger_are_refused(archive, capsys):
    run = command(archive, "--workers", "1")
    main(run)
    assert main([*run, "--no-links"]) == 1
    assert "another format, model or options" in capsys.readouterr().err
    with closing(sqlite3.connect(archive.parent / "out" / LEDGER_NAME, isolation_level=None)) as ledger:
        ledger.executescript("PRAGMA locking_mode=EXCLUSIVE; PRAGMA user_version = 2")
        assert main(run) == 1
        assert "another run is writing" in capsys.readouterr().err
    assert main(run) == 1
    assert "version 2" in capsys.readouterr().err


@pytest.mark.parametrize("prefix", ["PAGEPITH_", "ARTICLE_EXTRACTOR_"])
def test_folders_come_from_the_environment(archive, monkeypatch, prefix):
    monkeypatch.setenv(f"{prefix}DATA_DIR", str(archive))
    monkeypatch.setenv(f"{prefix}OUTPUT_DIR", str(archive / "out"))
    assert main(["extract-batch", "--workers", "1", "-f", "text"]) == 0
    assert len(list((archive / "out").rglob("*.txt"))) == 3
