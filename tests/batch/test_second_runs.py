"""After each run of `extract-batch`, its output says what the archive holds."""

import hashlib
import json
import random
import shutil
from collections import Counter

import pytest

from pagepith.cli.main import main
from tests.index import apply, changes_in, chunks_in
from tests.kills import was_killed
from tests.pages import PROSE, article, warc_of
from tests.stored.documents import json_lines
from tests.stored.test_stored_batches import ROWS

ROWS = ROWS | {"json": lambda folder: [json.loads(path.read_bytes()) for path in folder.rglob("*.json")]}
CANONICAL = "<link rel=canonical href=https://a.example/>"


def command(archive, form="jsonl", *more):
    folders = ["--archive-dir", str(archive), "--output-dir", str(archive.parent / "out")]
    return ["extract-batch", *folders, "-f", form, "--model", "baseline", "--workers", "1", *more]


def fill(folder, **pages):
    folder.mkdir(exist_ok=True)
    for name, html in pages.items():
        (folder / f"{name}.html").write_text(html)
    return folder


def warc(*titles):
    return warc_of(
        [("https://a.example/", "200 OK", {"Content-Type": "text/html"}, article(t).encode()) for t in titles]
    )


def titles(tmp_path, form="jsonl"):
    return sorted(row["title"] for row in ROWS[form](tmp_path / "out"))


@pytest.mark.parametrize("form", ROWS)
def test_pages_that_went_failed_or_moved_in_a_warc_leave_no_rows(tmp_path, form):
    archive = fill(tmp_path / "in", a=article("A"), b=article("B"), c=article("C"))
    (archive / "w.warc.gz").write_bytes(warc("One", "Two"))
    main(command(archive, form))
    (archive / "a.html").unlink()
    (archive / "b.html").write_bytes(b"%PDF-1.7")
    (archive / "w.warc.gz").write_bytes(warc("A longer first", "One", "Two"))
    assert main(command(archive, form)) == 3
    assert titles(tmp_path, form) == ["A longer first", "C", "One", "Two"]


def test_a_run_that_stops_short_or_is_told_to_keep_removes_nothing(tmp_path):
    archive = fill(tmp_path / "in", a=article("A"), b=article("B"), c=article("C"))
    main(command(archive))
    (archive / "a.html").unlink()
    assert (
        main(command(archive, "jsonl", "--max-files", "1"))
        == main(command(archive, "jsonl", "--keep-missing"))
        == 0
    )
    assert titles(tmp_path) == ["A", "B", "C"]


def test_a_second_archive_adds_its_pages_and_replaces_none(tmp_path):
    first = fill(tmp_path / "first", a=article("A"), index=article("First"))
    second = fill(tmp_path / "second", b=article("B"), index=article("Second"))
    (first / "1.warc.gz").write_bytes(warc("W"))
    (second / "2.warc.gz").write_bytes(warc("W"))
    assert (main(command(first, "chunks")), main(command(second, "chunks"))) == (0, 3)
    assert [line["code"] for line in json_lines(tmp_path / "out/failed.jsonl")] == ["name_taken"]
    assert (main(command(first, "chunks")), changes_in(tmp_path / "out")) == (0, [])
    assert sorted(chunk["title"] for chunk in chunks_in(tmp_path / "out").values()) == [
        "A",
        "B",
        "First",
        "W",
        "W",
    ]
    assert (main(command(second, "chunks", "--only-archive")), titles(tmp_path, "chunks")) == (
        0,
        ["B", "Second", "W"],
    )


def test_whatever_is_skipped_is_named(tmp_path):
    archive = fill(tmp_path / "in", static=article("Static"), **{".draft": article()})
    for name in ("static-files", "static_files", ".git"):
        fill(archive / name, a=article(name))
    shutil.make_archive(tmp_path / "z", "zip", archive)
    (tmp_path / "z.zip").rename(archive / "z.zip")
    main(command(archive))
    assert titles(tmp_path) == ["Static", "Static", "static-files", "static-files"]
    assert {line["source"]: line["reason"] for line in json_lines(tmp_path / "out/skipped.jsonl")} == {
        **dict.fromkeys((".draft.html", ".git", "z.zip/.draft.html", "z.zip/.git/a.html"), "hidden"),
        **dict.fromkeys(("static_files/a.html", "z.zip/static_files/a.html"), "saved_resource"),
    }


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        ("--keep-languages DE,fr", ["Fähre"]),
        ("--drop-warnings any", ["A", "Fähre"]),
        ("--drop-warnings login_wall", ["404 Not Found", "A", "Fähre"]),
        ("--min-quality 0.11", ["A", "Fähre"]),
        ("--keep-types forum", []),
    ],
)
def test_filters_also_apply_to_an_earlier_runs_pages(tmp_path, flags, kept):
    german = (
        "<html lang=de-AT><h1>Fähre</h1><p>"
        + "Die Fähre verlässt den Hafen um sieben und ist vor der Flut zurück. " * 4
    )
    archive = fill(
        tmp_path / "in", a=article("A"), de=german, lost="<h1>404 Not Found</h1><p>That is an error."
    )
    main(command(archive))
    for _ in range(2):
        assert (main(command(archive, "jsonl", *flags.split())), titles(tmp_path)) == (0, kept)
        assert len(kept) == 3 or len(json_lines(tmp_path / "out/skipped.jsonl")) == 3 - len(kept)


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
def test_a_row_has_its_contents_hash_and_its_latest_warc_record(tmp_path, form):
    for _ in range(2):
        data = warc_of([("https://a.example/", "404 Not Found", {}, article().encode())], gzip=False)
        (fill(tmp_path / "in") / "w.warc").write_bytes(data)
        main(command(tmp_path / "in", form))
        (row,) = ROWS[form](tmp_path / "out")
        assert row["content_hash"] == hashlib.sha256(row["content"].encode()).hexdigest()
        assert f"WARC-Record-ID: {row['warc_record_id']}".encode() in data and int(row["http_status"]) == 404
        assert f"WARC-Date: {row['warc_date']}".encode() in data


def prose(seed, sentences=3):
    choices = random.Random(seed)
    return " ".join(
        f"{' '.join(choices.sample(PROSE.lower().replace('.', '').split(), 12))}." for _ in range(sentences)
    )


def test_duplicates_are_marked_and_the_marks_follow_the_pages(tmp_path):
    text = prose(0, 40)
    pages = {"a": text, "b": text, "c": f"{text} And one more.", "d": prose(1, 40)}
    archive = fill(tmp_path / "in", **{name: f"<p>{text}" for name, text in pages.items()})
    main(command(archive))

    def marks():
        main(command(archive, "jsonl", "--mark-duplicates"))
        lines = json_lines(tmp_path / "out/duplicates.jsonl")
        return [(line["source"][0], line["duplicate_of"][0], line["kind"]) for line in lines]

    assert marks() == [("b", "a", "exact"), ("c", "a", "near")]
    (archive / "a.html").unlink()
    assert marks() == [("c", "b", "near")]


def test_an_inserted_paragraph_sends_little_text_and_every_changed_field(tmp_path):
    paragraphs, out = [f"<p>{prose(n)}" for n in range(200)], tmp_path / "out"
    main(command(fill(tmp_path / "in", a="".join(paragraphs)), "chunks"))
    index = apply({}, changes_in(out))
    paragraphs.insert(5, f"<p>{prose('new', 25)}")
    main(command(fill(tmp_path / "in", a="".join(paragraphs)), "chunks"))
    assert apply(index, changes_in(out)) == chunks_in(out) and len(index) > 20
    assert Counter(change["op"] for change in changes_in(out))["upsert"] <= 4
    assert [change for change in changes_in(out) if change["op"] == "update" and "text" in change] == []


@pytest.mark.parametrize("seed", range(3))
def test_an_index_equals_the_chunks_whatever_is_edited_killed_or_missed(tmp_path, seed, capsys):
    """One index applies each run's file. The other asks now and then, also straight after a kill."""
    choices, archive, out = random.Random(seed), fill(tmp_path / "in", always=article()), tmp_path / "out"
    run, follower, asker, applied = command(archive, "chunks", "--chunk-size", "300"), {}, {}, 0

    def edit():
        name, head = choices.choice("abc"), choices.choice(["", CANONICAL, "<html lang=en-GB>"])
        body = "".join(f"<p>{prose(choices.randrange(4))}" for _ in range(choices.randrange(4)))
        fill(archive, **{name: body and head + body})
        (archive / "w.warc.gz").write_bytes(warc(*choices.choices("XY", k=choices.randrange(1, 3))))
        (archive / f"{choices.choice('abcde')}.html").unlink(missing_ok=True)

    main(run)
    apply(follower, changes_in(out))
    for _ in range(20):
        edit()
        if choices.random() < 0.7:
            if not was_killed(run, choices.randrange(170)) or choices.random() < 0.5:
                apply(follower, changes_in(out))
        else:
            main(run)
            assert apply(follower, changes_in(out)) == chunks_in(out)
        if choices.random() < 0.3:
            capsys.readouterr()
            assert main(["changes", str(out), "--since", str(applied)]) == 0
            changes = list(map(json.loads, capsys.readouterr().out.splitlines()))
            applied = changes[-1]["run"] if changes else applied
            assert apply(asker, changes) == chunks_in(out)
    main(run)
    assert apply(follower, changes_in(out)) == chunks_in(out)
    out.rename(tmp_path / "followed")
    main(run)
    assert follower == chunks_in(out)
    assert main(["changes", str(out), "--since", str(applied or 1)]) == 1
