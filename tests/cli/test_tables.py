"""The formats that put all of a batch's pages in one table."""

import csv
import io
import json
import shutil
from contextlib import closing
from datetime import date
from decimal import Decimal

import duckdb
import pandas as pd
import pytest

import pagepith
from pagepith import Item, Post, Product
from pagepith.batch import lines_file, parquet_parts
from pagepith.batch.ledger import Done, Ledger
from pagepith.batch.rows import COLUMNS, csv_line, row_of
from pagepith.cli.main import main
from tests.pages import PROSE, article

TABLES = {
    "parquet": "read_parquet('{}/results/*.parquet')",
    "csv": "read_csv('{}/results.csv')",
    "jsonl": "read_json('{}/results.jsonl')",
    "chunks": "read_json('{}/chunks.jsonl')",
}
PRODUCT = {"@type": "Product", "name": "Mug", "offers": {"price": "24.95", "priceCurrency": "EUR"}}
STATED = [
    PRODUCT,
    {"@type": "Article", "datePublished": "2024-03-01", "name": ["a"], "Name": {"b": 1}},
    {"name": 2},
]


@pytest.fixture
def pages(tmp_path):
    (tmp_path / "in").mkdir()
    for number, stated in enumerate(STATED):
        script = f"<script type=application/ld+json>{json.dumps(stated)}</script>"
        html = (
            f"<h1>Mug</h1><p class=price>€24.95<p>{PROSE}" if stated is PRODUCT else article(f"Page {number}")
        )
        (tmp_path / "in" / f"{number}.html").write_text(script + html)
    return tmp_path / "in"


def run(pages, form, *more):
    out = pages.with_name("out")
    arguments = ["--archive-dir", str(pages), "--output-dir", str(out), "-f", form, "--workers", "1"]
    assert main(["extract-batch", *arguments, "--json-as-text", *more]) == 0
    return TABLES[form].format(out)


def select(columns, table):
    return duckdb.sql(f"SELECT {columns} FROM {table} ORDER BY source").fetchall()


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_one_schema_opens_in_duckdb_and_pandas(pages, form):
    rows = select("product_price::DECIMAL(9, 2), date, json_ld", run(pages, form))
    assert [row[:2] for row in rows] == [(Decimal("24.95"), None), (None, date(2024, 3, 1)), (None, None)]
    assert [json.loads(row[2]) for row in rows] == [[stated] for stated in STATED]
    out = pages.with_name("out")
    frame = pd.read_parquet(out / "results") if form == "parquet" else pd.read_csv(out / "results.csv")
    assert tuple(frame.columns) == COLUMNS and PROSE.strip() in frame.content[1]


def test_json_lines_open_in_duckdb_whatever_their_json_ld(pages):
    assert [json.loads(row[0]) for row in select("json_ld", run(pages, "jsonl"))] == [
        [each] for each in STATED
    ]


@pytest.mark.parametrize("title", ["=1+1", "+1 boat", "-2 boats", "@SUM(A1)"])
def test_a_spreadsheet_gets_no_formula(pages, title):
    (pages / "0.html").write_text(article(title, extra=' Say "é,\n".'))
    run(pages, "csv")
    data = (pages.with_name("out") / "results.csv").read_bytes()
    row = next(csv.DictReader(data.decode("utf-8-sig").splitlines(keepends=True)))
    assert data.startswith(b"\xef\xbb\xbf") and row["title"] == f"'{title}" and 'Say "é, ".' in row["content"]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "text", ["ok;=1+1", "ok; +1", "ok\t@SUM(A1)", "ok\n-1+1", "ok\r=1", 'ok;"=1+1"', "a;＝1;=2", ";=1", " =1"]
)
def test_no_way_of_splitting_a_row_gives_a_formula(text, delimiter):
    record = pagepith.extract(article()).to_record()
    record = record.model_copy(update={"title": text, "tags": [text], "json_ld": [{"name": text}]})
    line = csv_line(row_of("a.html", record).values())
    cells = [cell for row in csv.reader(io.StringIO(line, newline=""), delimiter=delimiter) for cell in row]
    assert [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@＝"))] == []
    row = dict(zip(COLUMNS, next(csv.reader(io.StringIO(line, newline=""))), strict=True))
    assert row["title"].replace("'", "") == text
    assert (json.loads(row["tags"]), json.loads(row["json_ld"])) == ([text], [{"name": text}])


@pytest.mark.parametrize("form", TABLES)
def test_no_value_on_a_page_stops_a_run(pages, form):
    values = ["999999999999999.9999", "1e999", "NaN", "1e-30", "9" * 40, '"\\ud83d\\u0000"', '"9999-99-99"']
    for number, value in enumerate(values):
        stated = (
            '{"@type": ["Product", "Article"], "name": "Mug", "sku": V, "datePublished": V, "keywords": V,'
            '"offers": {"price": V},'
            '"aggregateRating": {"ratingValue": V, "bestRating": V, "reviewCount": V},'
            '"additionalProperty": {"name": V, "value": V}}'
        ).replace(" V", f" {value}")
        html = f"<script type=application/ld+json>{stated}</script><h1>Mug</h1><button>Buy</button><p>{PROSE}"
        (pages / f"odd-{number}.html").write_text(html)
    assert len(set(select("source", run(pages, form)))) == len(STATED) + len(values)
    if form == "jsonl":
        assert "Infinity" not in (pages.with_name("out") / "results.jsonl").read_text()


def test_a_stored_value_that_its_column_cannot_hold_is_null(tmp_path):
    """An export reads records that earlier releases wrote."""
    odd = {
        "title": "a\ud83d\0",
        "date": "0000-00-00",
        "product": Product(
            price=Decimal("1000000000000000.00"),
            regular_price=Decimal("1.234567"),
            rating=float("nan"),
            review_count=10**30,
            specifications={"\udc00": "b"},
        ),
        "posts": [Post(None, None, "soon", "text", "text", None)],
        "items": [Item("Mug", None, None, Decimal("NaN"), "")],
    }
    record = pagepith.extract(article()).to_record().model_copy(update=odd)
    with closing(Ledger(tmp_path)) as ledger:
        ledger.open(["parquet"], None)
        parts = parquet_parts.ParquetParts(tmp_path / "results", ledger)
        parts.add("a.html", Done(), row_of("a.html", record))
        parts.finish()
    columns = "title, product_regular_price, date, product_price, product_rating, product_review_count"
    rows = select(f"{columns}, posts[1].date, items[1].price", TABLES["parquet"].format(tmp_path))
    assert rows == [("a?\0", Decimal("1.2346"), *[None] * 6)]


@pytest.mark.parametrize("form", TABLES)
def test_a_run_carries_on_and_a_changed_page_replaces_its_rows(pages, form, capsys, monkeypatch):
    monkeypatch.setattr(parquet_parts, "MOST_ROWS", 2)
    run(pages, form, "--max-files", "2")
    (pages / "1.html").write_text(article("Changed"))
    assert select("source, title", run(pages, form)) == [
        ("0.html", "Mug"),
        ("1.html", "Changed"),
        ("2.html", "Page 2"),
    ]
    assert "2 extracted, 1 done before" in capsys.readouterr().err
    assert len(select("source", run(pages, form))) == 3 and "0 extracted" in capsys.readouterr().err


def test_a_part_that_the_ledger_lacks_goes_and_one_that_is_missing_is_redone(pages, monkeypatch):
    monkeypatch.setattr(parquet_parts, "MOST_ROWS", 2)
    run(pages, "parquet")
    parts = pages.with_name("out") / "results"
    shutil.move(parts / "part-000001.parquet", parts / "part-000003.parquet")
    assert select("source", run(pages, "parquet")) == [("0.html",), ("1.html",), ("2.html",)]


def test_a_kill_while_stale_rows_are_taken_out_loses_nothing(pages, monkeypatch):
    run(pages, "csv")
    (pages / "0.html").write_text(article("Changed"))
    with monkeypatch.context() as killed:
        killed.setattr(lines_file.LinesFile, "_take_compacted", lambda self: None)
        run(pages, "csv")
    assert select("title", run(pages, "csv")) == [("Changed",), ("Page 1",), ("Page 2",)]


def test_other_chunk_sizes_are_not_mixed_in(pages, capsys):
    table = run(pages, "chunks", "--chunk-size", "100")
    assert max(len(text) for (text,) in select("text", table)) <= 100
    out = str(pages.with_name("out"))
    assert main(["extract-batch", "--archive-dir", str(pages), "--output-dir", out, "-f", "chunks"]) == 1
    assert "another format, model or options" in capsys.readouterr().err
