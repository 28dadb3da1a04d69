import asyncio

import pytest

import pagepith
from pagepith import Options, PagepithError
from pagepith.cli.main import main
from tests.browser import browser  # noqa: F401
from tests.pages import PROSE
from tests.site import site  # noqa: F401

# ruff: noqa: F811


def test_a_page_is_read_at_its_final_address_in_its_headers_charset(site):
    result = pagepith.fetch(f"{site}/moved")
    assert (result.url, result.title, result.warnings) == (f"{site}/story", "Паром", [])


def test_it_works_where_an_event_loop_runs(site):
    async def in_a_notebook():
        return pagepith.fetch(f"{site}/story").title

    assert asyncio.run(in_a_notebook()) == "Паром"


def test_an_error_page_says_so(site):
    assert pagepith.fetch(f"{site}/gone").warnings == ["error_page"]


@pytest.mark.parametrize(
    ("path", "code", "message"),
    [
        ("/trickle", "fetch_failed", "0.5 s"),
        ("/circle", "fetch_failed", "redirects"),
        ("/bomb", "too_large", ""),
    ],
)
def test_limits_hold(site, path, code, message):
    with pytest.raises(PagepithError, match=message or None) as raised:
        pagepith.fetch(
            site + path, timeout=0.5 if path == "/trickle" else 30, options=Options(max_bytes=100_000)
        )
    assert raised.value.code == code


def test_only_the_web_is_fetched():
    with pytest.raises(PagepithError, match="must begin with http"):
        pagepith.fetch("file:///page.html")


def test_the_command_takes_an_address(site, capsys):
    assert main(["extract", f"{site}/shell"]) == 0
    assert "javascript_required" in capsys.readouterr().err


@pytest.mark.usefixtures("browser")
def test_a_shell_is_rendered(site, capsys):
    assert main(["extract", f"{site}/shell", "--render", "-f", "markdown"]) == 0
    assert capsys.readouterr() == (f"# By script\n\n{PROSE.strip()}\n", "")


@pytest.mark.usefixtures("browser")
def test_a_script_that_never_ends_meets_the_time_limit(site):
    with pytest.raises(PagepithError, match="cannot render"):
        pagepith.fetch(f"{site}/busy", timeout=1, render=True)
