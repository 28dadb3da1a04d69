"""Output folders of `extract-batch` as releases left them. They are never regenerated.

`batch-2` is from da1c9c1, which extracted three of `pages-2` with its shipped bundle, once in each format.
`batch-3` is from 0.2.0, after two runs, the second of which removed a page.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from pagepith.cli.main import main
from pagepith.record import ResultRecord
from tests.index import apply, changes_in, chunks_in
from tests.stored.documents import json_lines, only_fields_of

HERE = Path(__file__).parent
RECORDS = HERE / "batch-2" / "jsonl" / "results.jsonl"


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    return [dict(zip(header, row, strict=True)) for row in rows]


ROWS = {
    "jsonl": lambda folder: json_lines(folder / "results.jsonl"),
    "chunks": lambda folder: json_lines(folder / "chunks.jsonl"),
    "csv": lambda folder: csv_rows(folder / "results.csv"),
    "parquet": lambda folder: pq.read_table(folder / "results").to_pylist(),
}


def test_a_version_1_batch_carries_on(tmp_path, capsys):
    archive = shutil.copytree(HERE / "pages", tmp_path / "archive")
    (archive / "blank.html").touch()
    output = shutil.copytree(HERE / "batch-1", tmp_path / "output")
    folders = ["--archive-dir", str(archive), "--output-dir", str(output), "--model", str(HERE / "bundle-1")]
    main(["extract-batch", *folders, "--format", "jsonl", "--recall", "0.6", "--workers", "1"])
    assert "3 done before" in capsys.readouterr().err
    before, after = json_lines(HERE / "batch-1" / "results.jsonl"), json_lines(output / "results.jsonl")
    assert after[:3] == before
    assert [line["source"] for line in after] == sorted(path.name for path in (HERE / "pages").iterdir())
    assert [line["source"] for line in json_lines(output / "failed.jsonl")] == ["blank.html"]


@pytest.mark.parametrize("form", ROWS)
def test_a_version_2_batch_carries_on_and_replaces_a_changed_page(form, tmp_path, capsys):
    archive = shutil.copytree(HERE / "pages-2", tmp_path / "archive")
    changed = archive / "collection-small-shop.html"
    changed.write_bytes(changed.read_bytes().replace(b"Picked this spring", b"Picked last autumn"))
    output = shutil.copytree(HERE / "batch-2" / form, tmp_path / "output")
    folders = ["--archive-dir", str(archive), "--output-dir", str(output)]
    assert main(["extract-batch", *folders, "--format", form, "--workers", "1"]) == 0
    assert "8 extracted, 2 done before" in capsys.readouterr().err
    before, after = ROWS[form](HERE / "batch-2" / form), ROWS[form](output)
    unchanged = [row for row in before if row["source"] != changed.name]
    assert only_fields_of(unchanged, after[: len(unchanged)]) == unchanged
    assert all(row.keys() >= before[0].keys() for row in after)
    assert {row["source"] for row in after} == {path.name for path in archive.glob("*.html")}
    assert "Picked last autumn" in str(after) and "Picked this spring" not in str(after)


def test_records_with_items_posts_a_product_and_stages_open_whole():
    lines = json_lines(RECORDS)
    assert all(any(line[name] for line in lines) for name in ("items", "posts", "product", "stages"))
    for line in lines:
        del line["source"]
        assert only_fields_of(line, ResultRecord.model_validate(line).model_dump(mode="json")) == line


def test_stored_records_are_cut_into_chunks_at_their_sections(capsys):
    assert main(["chunk", str(RECORDS)]) == 0
    chunks = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    markdown = " ".join(line["markdown"] for line in json_lines(RECORDS))
    assert " ".join(chunk["text"] for chunk in chunks).split() == markdown.split()
    assert chunks[-1]["url"].endswith("/heather-honey/#tab-additional-information")


def test_a_version_1_batch_replaces_a_changed_page_and_removes_a_missing_one_when_told(tmp_path, capsys):
    output, archive = shutil.copytree(HERE / "batch-1", tmp_path / "output"), tmp_path / "archive"
    kept, changed, _ = before = json_lines(output / "results.jsonl")
    archive.mkdir()
    shutil.copy(HERE / "pages" / kept["source"], archive)
    shutil.copy(HERE / "pages" / "mill-0.html", archive / changed["source"])
    folders = ["--archive-dir", str(archive), "--output-dir", str(output), "--model", str(HERE / "bundle-1")]
    run = ["extract-batch", *folders, "--format", "jsonl", "--recall", "0.6", "--workers", "1"]
    assert main(run) == 0 and "1 pages that an earlier release wrote" in capsys.readouterr().err
    *old, new = json_lines(output / "results.jsonl")
    assert old == before[::2] and new["source"] == changed["source"]
    assert (main([*run, "--only-archive"]), json_lines(output / "results.jsonl")) == (0, [kept, new])


def test_version_2_chunks_keep_their_ids_unless_two_pages_share_one(tmp_path):
    output, archive = shutil.copytree(HERE / "batch-2" / "chunks", tmp_path / "output"), tmp_path / "archive"
    before = json_lines(output / "chunks.jsonl")
    first, second, third = ids = {line["source"]: line["id"] for line in before}
    path = output / "chunks.jsonl"
    path.write_bytes(path.read_bytes().replace(ids[third].encode(), ids[second].encode()))
    shutil.copytree(
        HERE / "pages-2", archive, ignore=lambda _, names: [n for n in names if f"{n[:-5]}.html" not in ids]
    )
    main(
        [
            "extract-batch",
            "--archive-dir",
            str(archive),
            "--output-dir",
            str(output),
            "-f",
            "chunks",
            "--workers",
            "1",
        ]
    )
    assert apply({}, changes_in(output)) == chunks_in(output)
    assert all(chunks_in(output)[line["id"]] == line for line in before if line["source"] == first)
    with closing(sqlite3.connect(output / ".pagepith-batch.sqlite")) as ledger:
        assert ledger.execute("SELECT source FROM done WHERE page_id IS NULL").fetchall() == [(first,)]


def test_a_version_3_batch_knows_its_archive_its_filtered_pages_and_its_duplicates(tmp_path, capsys):
    output, archive = shutil.copytree(HERE / "batch-3", tmp_path / "output"), tmp_path / "archive"
    archive.mkdir()
    for name, original in (("article", "article"), ("article-copy", "article"), ("japanese", "japanese")):
        shutil.copy(HERE / "pages" / f"{original}.html", archive / f"{name}.html")
    index, (earlier,) = chunks_in(output), changes_in(output)
    folders = ["--archive-dir", str(archive), "--output-dir", str(output), "--workers", "1"]
    options = ["-f", "chunks", "--mark-duplicates", "--keep-languages", "en,und"]
    assert main(["extract-batch", *folders, *options]) == 0
    assert "0 extracted, 2 done before, 1 removed" in capsys.readouterr().err
    assert {(line["op"], line["since"]) for line in changes_in(output)} == {("delete", earlier["run"])}
    assert apply(index, changes_in(output)) == chunks_in(output)
    for name in ("skipped.jsonl", "duplicates.jsonl"):
        assert json_lines(output / name) == json_lines(HERE / "batch-3" / name)
