import errno
import json
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from pagepith import Extractor
from pagepith.batch.ledger import LEDGER_NAME
from pagepith.cli.main import main
from pagepith.scoring.bundle import EARLIER_DEFAULTS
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
    assert "5 extracted, 2 failed, 1 skipped (1 not_a_page)" in capsys.readouterr().err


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
        ledger.executescript("PRAGMA locking_mode=EXCLUSIVE; PRAGMA user_version = 99")
        assert main(run) == 1
        assert "another run is writing" in capsys.readouterr().err
    assert main(run) == 1
    assert "version 99" in capsys.readouterr().err


@pytest.mark.parametrize("prefix", ["PAGEPITH_", "ARTICLE_EXTRACTOR_"])
def test_folders_come_from_the_environment(archive, monkeypatch, prefix):
    monkeypatch.setenv(f"{prefix}DATA_DIR", str(archive))
    monkeypatch.setenv(f"{prefix}OUTPUT_DIR", str(archive / "out"))
    assert main(["extract-batch", "--workers", "1", "-f", "text"]) == 0
    assert len(list((archive / "out").rglob("*.txt"))) == 3


@pytest.mark.parametrize("late", [False, True])
def test_paths_that_cannot_be_mirrored_get_hashed_names(archive, capsys, late):
    run = command(archive, "--workers", "1")
    for folder in ("c.json", "failed.jsonl", os.fsdecode("Статьи".encode("cp1251") * 20)):
        (archive / folder).mkdir()
        (archive / folder / "a.html").write_text(article())
    if late:
        main(run)
    (archive / "c").write_text(article())
    (archive / "empty.html").touch()
    assert main(run) == main(run) == 3
    assert "0 extracted, 7 done before, 1 failed" in capsys.readouterr().err
    assert len(list((archive.parent / "out/_pagepith/hashed").iterdir())) == 3
    assert len(lines(archive.parent / "out/failed.jsonl")) == 1


def test_a_new_changed_or_removed_sidecar_makes_its_page_new(archive, capsys):
    run = command(archive, "--workers", "1")
    main(run)
    for url, stored in [("/1", "/1"), ("/\ud800", "/%EF%BF%BD"), (None, None)]:
        (archive / "a.json").write_text(json.dumps({"url": url}))
        assert main(run) == 0
        assert "1 extracted, 2 done before" in capsys.readouterr().err
        assert json.loads((archive.parent / "out/a.html.json").read_bytes())["url"] == stored


def test_a_ledger_without_urls_keeps_its_pages_and_learns_them(archive, capsys):
    run = command(archive, "--workers", "1")
    (archive / "a.json").write_text('{"url": "/1"}')
    main(run)
    with closing(sqlite3.connect(archive.parent / "out" / LEDGER_NAME)) as ledger:
        ledger.executescript(
            f"""CREATE TABLE old AS SELECT source, checksum, line_end FROM done; DROP TABLE done;
            CREATE TABLE done (source TEXT PRIMARY KEY, checksum INTEGER, line_end INTEGER);
            INSERT INTO done SELECT * FROM old; DROP TABLE old;
            DROP TABLE filtered; DROP TABLE archives; DROP TABLE chunks; DROP TABLE runs;
            ALTER TABLE run DROP COLUMN is_compacting; PRAGMA user_version = 1;
            UPDATE run SET settings = 'json {EARLIER_DEFAULTS[0]} {{}}'"""
        )
    main(run)
    assert "0 extracted, 3 done before" in capsys.readouterr().err
    (archive / "a.json").write_text('{"url": "/2"}')
    main(run)
    assert "1 extracted, 2 done before" in capsys.readouterr().err


def test_links_to_folders_are_counted_and_pipes_are_not_opened(archive, capsys):
    (archive / "circle").symlink_to(archive)
    (archive / "linked.html").symlink_to("a.html")
    (archive / "loop.html").symlink_to("loop.html")
    os.mkfifo(archive / "a.json")
    main(command(archive, "--workers", "1"))
    assert "4 extracted, 1 failed, 3 skipped (2 not_a_page, 1 link)" in capsys.readouterr().err


@pytest.mark.parametrize(("form", "room"), [("json", 100), ("json", 100_000), ("jsonl", 100_000)])
def test_a_full_disk_is_one_line_and_the_run_carries_on_later(archive, form, room, capsys):
    for number in range(30):
        (archive / f"{number}.html").write_text(article(extra=" More words." * 900 * (form == "jsonl")))
    run = command(archive, "--format", form, "--workers", "1")
    stopped = subprocess.run(
        [sys.executable, "-B", "-m", "pagepith", *run],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (stopped.returncode, stopped.stderr.count(b"\n")) == (1, 1)
    assert main(run) == main(run) == 0
    assert "0 extracted, 33 done before" in capsys.readouterr().err


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs a device that is always full")
def test_a_full_standard_output_is_one_line(archive):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        run = [sys.executable, "-m", "pagepith", "extract", archive / "a.html"]
        stopped = subprocess.run(run, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (stopped.returncode, stopped.stderr.count("\n")) == (1, 1)
    assert os.strerror(errno.ENOSPC) in stopped.stderr


def test_a_page_that_runs_out_of_memory_fails_by_name(archive, monkeypatch, capsys):
    extract = Extractor.extract

    def hungry(self, html, *args, **named):
        return bytes(1 << 60) if b"b.html" in html else extract(self, html, *args, **named)

    monkeypatch.setattr(Extractor, "extract", hungry)
    assert main(command(archive, "--workers", "1")) == main(["extract", str(archive / "b.html")]) == 3
    told = capsys.readouterr().err
    assert told.count("[out_of_memory]") == 2 and "2 extracted, 1 failed" in told
