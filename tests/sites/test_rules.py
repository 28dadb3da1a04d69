"""The file of rules for sites."""

import re

import pytest

import pagepith
from pagepith import Extractor, Options
from pagepith.cli.main import main
from pagepith.errors import OptionError
from pagepith.sites.rules import SiteRules
from tests.gazette import PLEA, address, paragraphs, story, tides

RULES = """\
[[site]]
match = "gazette.example"
exclude = ".closing"

[[site]]
match = ["https://gazette.example/news/*", "*.gazette.example"]
include = [".tides"]
page_type = "service"
"""


@pytest.fixture
def rules(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "rules.toml").write_bytes(text.encode(encoding))
        return tmp_path / "rules.toml"

    return write


@pytest.mark.parametrize(
    ("url", "count"),
    [
        ("https://www.gazette.example/news/1?a=b", 2),
        ("HTTP://Gazette.Example:8080", 1),
        ("gazette.example/about", 1),
        ("https://sport.gazette.example/", 1),
        ("https://gazette.example.evil.test/news/1", 0),
        ("https://gazette.example@evil.test/news/1", 0),
        ("https://other.test/?from=gazette.example", 0),
        (None, 0),
    ],
)
def test_which_addresses_match(url, count):
    assert len(SiteRules.parse(RULES.encode(), "rules").of(url)) == count


@pytest.mark.parametrize(
    ("match", "url", "matches"),
    [
        ("a.test/docs/", "HTTPS://A.TEST.:443/blog/../docs/./1", True),
        ("a.test/docs/", "https://a.test/docs/../blog/1", False),
        ("a.test/docs/", "https://a.test/docs/%2e%2e/blog/1", False),
        ("a.test/docs/", "https://a.test/%64ocs/1", True),
        ("a.test/docs/", "https://a.test/Docs/1", False),
        ("https://a.test:443/café/*", "https://a.test/caf%c3%a9/1", True),
        ("a.test/list?page=*", "https://a.test/list?page=2#top", True),
        ("*://*.bücher.test", "https://shop.xn--bcher-kva.test/", True),
        ("a.test:8080", "http://a.test:8080/1", True),
        ("a.test:8080", "http://a.test:9090/1", False),
        ("a.test/docs/", "https://web.archive.org/web/20240102030405/https://a.test/docs/1", True),
        ("web.archive.org", "https://web.archive.org/web/20240102030405/https://a.test/docs/1", True),
        ("*", "http://intranet/1", True),
        ("*", "http://a.test:port/", False),
    ],
)
def test_addresses_match_in_their_normal_form(match, url, matches):
    assert bool(SiteRules.parse(f'[[site]]\nmatch = "{match}"'.encode(), "rules").of(url)) == matches


@pytest.mark.parametrize("saved", [RULES, "\ufeff" + RULES.replace("\n", "\r\n")], ids=["clean", "notepad"])
def test_every_way_in_reads_the_same_file(rules, saved, tmp_path, capsys, monkeypatch):
    page = story(0).replace("<title>", f"<link rel=canonical href={address(0)}><title>")
    (tmp_path / "0.html").write_text(page)
    path = rules(saved)
    result = Extractor(site_rules=path).extract(story(0), address(0))
    assert tides(0) in result.content and PLEA not in result.content
    assert (result.page_type, result.warnings) == ("service", [])
    (batched,) = pagepith.extract_many([page], site_rules=path, workers=1)
    assert main(["extract", str(tmp_path / "0.html"), "--site-rules", str(path)]) == 0
    monkeypatch.setenv("PAGEPITH_SITE_RULES", str(path))
    assert {batched.record.content, capsys.readouterr().out.strip(), pagepith.extract(page).content} == {
        result.content
    }
    assert pagepith.extract(page, options=Options(page_type="article")).page_type == "article"


def test_only_keeps_what_it_names_and_nothing_else():
    def kept(*only):
        return pagepith.extract(story(0), options=Options(only=only)).content

    assert kept(".tides") == tides(0)
    assert kept(".text p:not(.closing)", ".tides") == "\n\n".join([*paragraphs(0), tides(0)])


def test_a_selector_that_matches_nothing_warns_and_loses_nothing(rules, caplog):
    path = rules('\n[[site]]\nmatch = "gazette.example"\nonly = ".gone"')
    result = Extractor(site_rules=path).extract(story(0), address(0))
    assert (result.warnings, result.content) == (
        ["selector_unmatched"],
        pagepith.extract(story(0), address(0)).content,
    )
    assert "rules.toml, line 2: '.gone' matches nothing" in caplog.text


@pytest.mark.parametrize(
    ("added", "line", "message"),
    [
        ('match = "a.test"\nexlude = "p"', 12, "'exlude' is not one of"),
        ('match = "a.test"\nonly = ["p", "p >"]', 12, "not a CSS selector"),
        ('match = "a.test"\ninclude = 3', 12, "must be CSS selectors"),
        ('match = "a.test"\npage_type = "blog"', 12, "page_type must be one of"),
        ('match = "a.test"\ncomments = "yes"', 12, "true or false"),
        ("match = “a.test”", 11, "Invalid value"),
        ('match = "a.test"\nonly = ["p"', 12, "Unclosed array"),
        ('match = "/blog/*"', 11, "needs a host"),
        ('only = "p"', 10, "needs a host"),
        ('match = "a.test"\n[other]', 12, "begins with the line [[site]]"),
    ],
)
def test_a_bad_file_names_its_line(rules, added, line, message):
    with pytest.raises(OptionError, match=re.escape(message)) as raised:
        Extractor(site_rules=rules(f"{RULES}\n[[site]]\n{added}\n"))
    assert re.search(rf"rules\.toml.*line {line}\b", str(raised.value))


def test_a_file_in_another_encoding_or_version_is_named(rules):
    with pytest.raises(OptionError, match="line 1: the file is not UTF-8"):
        Extractor(site_rules=rules(RULES, "utf-16"))
    with pytest.raises(OptionError, match="reads format version 1"):
        Extractor(site_rules=rules("format_version = 2"))
