import gzip
import json
import subprocess
import sys

import pytest
from selectolax.lexbor import LexborHTMLParser

import pagepith
from pagepith.cli import main as cli
from pagepith.result import parts_of
from tests.pages import article

PAGE = article("Café by the lock", " See <a href=/map>the map</a> for the way to the café.")


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.html").write_text(PAGE, encoding="utf-8")
    return tmp_path / "page.html"


def python(*arguments, **keywords):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True, **keywords).stdout


@pytest.mark.parametrize(("form", "field"), [("text", "content"), ("markdown", "markdown"), ("html", "html")])
def test_formats_are_the_librarys(page, capsys, form, field):
    assert (
        cli.main(["extract", "--html-file", "page.html", "--url", "https://a.example/", "--format", form])
        == 0
    )
    assert capsys.readouterr().out == getattr(pagepith.extract(PAGE, "https://a.example/"), field) + "\n"


def test_the_outputs_suffix_picks_the_format_and_options_apply(page):
    assert cli.main(["extract", "page.html", "-o", "o/a.json", "--no-links", "--page-type", "service"]) == 0
    record = json.loads((page.parent / "o/a.json").read_bytes())
    assert (record["schema_version"], record["title"], record["page_type"]) == (
        1,
        "Café by the lock",
        "service",
    )
    assert "See the map for" in record["markdown"]


def test_chunks_are_json_lines(page, capsys):
    cli.main(["extract", "page.html", "-f", "chunks", "--chunk-size", "200"])
    chunks = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len(chunks) > 1 and all(chunk["headings"] == ["Café by the lock"] for chunk in chunks)


def test_gzip_on_standard_input_gives_utf8_in_any_locale(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "café".encode() in python("-m", "pagepith", "extract", input=gzip.compress(PAGE.encode("cp1252")))


def test_a_listing_is_utf8_in_any_locale(page, monkeypatch):
    cli.main(
        ["correct", "page.html", "--url", "https://a.example/café", "--drop", "h1", "--site-profiles", "p"]
    )
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "café".encode() in python("-m", "pagepith", "corrections", "list", "--site-profiles", "p")


def test_an_empty_file_is_no_record_but_may_be_a_list_of_none(page, capsys):
    for name in ("empty.json", "empty.jsonl"):
        page.with_name(name).touch()
    assert [cli.main(["chunk", name]) for name in ("empty.json", "empty.jsonl")] == [1, 0]
    assert "the file is empty" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("extract missing.html", 1, "missing.html: No such file"),
        ("extract page.html --model .", 1, "bundle"),
        ("extract page.html --recall 7", 2, "recall"),
        ("extract page.html --exclude p[", 2, "p["),
        ("extract page.html --format pdf", 2, "invalid choice"),
        ("explain https://a.example/", 2, "fetches nothing"),
        ("extract .", 2, "extract-batch"),
        ("extract-batch --archive-dir .", 2, "--output-dir"),
        ("extract-batch --archive-dir missing --output-dir o", 1, "missing"),
        ("extrakt", 2, "invalid choice"),
        ("extract page.html --max-bytes 9", 3, "too_large"),
    ],
)
def test_an_error_is_one_line_with_its_own_status(page, capsys, arguments, status, cause):
    with pytest.raises(SystemExit) as stopped:
        sys.exit(cli.main(arguments.split()))
    out, err = capsys.readouterr()
    assert (stopped.value.code, out, err.count("\n")) == (status, "", 1)
    assert cause in err


@pytest.mark.parametrize("prefix", ["PAGEPITH_", "ARTICLE_EXTRACTOR_"])
def test_the_model_and_profiles_come_from_the_environment(page, monkeypatch, capsys, prefix):
    monkeypatch.setenv(f"{prefix}SITE_PROFILES", "profiles")
    assert cli.main(["extract", "page.html", "--url", "https://a.example/1", "--site-memory"]) == 0
    assert any((page.parent / "profiles").iterdir())
    monkeypatch.setenv(f"{prefix}MODEL_PATH", "no-bundle")
    assert cli.main(["extract", "page.html"]) == 1
    assert "no-bundle" in capsys.readouterr().err


def test_a_missing_extra_gets_a_hint(monkeypatch, capsys):
    monkeypatch.setitem(cli.COMMANDS, "train", cli.Command("not_installed", "train", "train"))
    assert cli.main(["train"]) == 1
    assert capsys.readouterr().err.endswith("pip install 'pagepith[train]'\n")


def test_help_version_and_extraction_import_nothing_heavy():
    script = """if True:
        import contextlib, sys, pagepith
        from pagepith.cli.main import main
        pagepith.extract("<p>a").markdown
        for flag in ("--help", "--version"):
            with contextlib.suppress(SystemExit):
                main([flag])
        print(sorted(sys.modules.keys() & {"torch", "boto3", "pydantic", "tqdm", "warcio"}))"""
    out = python("-c", script).decode()
    assert all(name in out for name in cli.COMMANDS)
    assert out.endswith(f"pagepith {pagepith.__version__}\n[]\n")


def test_explain_shows_every_block_and_runs_nothing_of_the_page(page, capsys):
    hostile = PAGE.replace("Café", "&lt;img src=//a.example onerror=a()&gt;") + "<script>a()</script>"
    page.write_text(hostile, encoding="utf-8")
    assert cli.main(["explain", "page.html", "--url", '"><script>']) == 0
    assert capsys.readouterr().out == "page.explain.html\n"
    report = LexborHTMLParser((page.parent / "page.explain.html").read_bytes())
    assert report.css("script, img, link, iframe, [src], [onerror], a:not([href^='#'])") == []
    result = pagepith.extract(hostile, '"><script>')
    read, selection = parts_of(result)
    shown = [(row.attributes["class"] == "kept", row.last_child.text()) for row in report.css("tbody tr")]
    assert shown == [(kept, block.text) for kept, block in zip(selection.keep, read.blocks, strict=True)]
    assert len(report.css("aside li")) == len(selection.steps)
    assert f"{result.quality_score:.2f}" in report.css_first("dl").text()
