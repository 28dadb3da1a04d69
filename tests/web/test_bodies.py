"""What `fetch` makes of bodies, statuses and passwords."""

import gzip
import tracemalloc
from unittest.mock import Mock

import brotli
import pytest
import zstandard
from playwright.sync_api import Error

import pagepith
from pagepith import Options, PagepithError
from pagepith.cli.main import main
from pagepith.web.browser import launch
from tests.browser import browser  # noqa: F401
from tests.crawl.web import names, page, site  # noqa: F401

# ruff: noqa: F811

BASELINE = pagepith.Extractor("baseline")
PACKERS = {
    "gzip": gzip.compress,
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": zstandard.compress,
}
MARKDOWN = "Tides\n=====\n\n* high <b>water</b>\n*   low_water\n\n## Error 404\n\n    code\n"


@pytest.mark.parametrize("media_type", ["text/markdown", "text/plain; charset=koi8-r"])
def test_text_passes_through(site, media_type):
    text = f"{MARKDOWN}\nПаром уходит в семь"
    site["/"] = 200, {"Content-Type": media_type}, text.encode("koi8-r" if "koi8" in media_type else "utf-8")
    result = pagepith.fetch(site.url)
    assert (result.content, result.to_record().markdown, result.warnings, result.quality_score) == (
        text,
        text,
        [],
        1,
    )
    assert "в семь" in result.chunks()[-1].text
    assert result.chunks()[-1].url.endswith("#error-404") == ("markdown" in media_type)


def test_html_that_is_sent_as_text_is_extracted(site):
    site["/"] = 200, {"Content-Type": "text/plain"}, page("Boats")
    assert pagepith.fetch(site.url, extractor=BASELINE).markdown.startswith("# Boats")


@pytest.mark.parametrize("body", [page("Lost"), "", '{"error": 1}'])
def test_the_command_fails_on_an_error_status(site, capsys, body):
    site["/"] = 404, {}, body
    assert main(["extract", site.url, "--model", "baseline"]) == 3
    assert capsys.readouterr() == ("", f"pagepith: {site.url} answered with status 404 [http_error]\n")


def test_every_gzip_member_is_read(site):
    members = gzip.compress(page("A").encode()) + gzip.compress(b" And that is the end of it.")
    site["/"] = 200, {"Content-Encoding": "gzip"}, members
    assert pagepith.fetch(site.url, extractor=BASELINE).content.endswith("the end of it.")


@pytest.mark.parametrize("coding", PACKERS)
@pytest.mark.parametrize("kept", [12, -5])
def test_a_body_that_is_cut_short_is_an_error(site, coding, kept):
    site["/"] = 200, {"Content-Encoding": coding}, PACKERS[coding](page("A").encode())[:kept]
    with pytest.raises(PagepithError, match="cut short"):
        pagepith.fetch(site.url, extractor=BASELINE)


@pytest.mark.parametrize("coding", PACKERS)
def test_the_size_limit_holds_while_unpacking(site, coding):
    site["/"] = 200, {"Content-Encoding": coding}, PACKERS[coding](b"<p>a" * 10_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(PagepithError, match="once decompressed"):
            pagepith.fetch(site.url, extractor=BASELINE, options=Options(max_bytes=200_000))
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


def test_a_password_is_sent_and_shows_nowhere(site):
    html, url = page("A", text="It has <a href=b>a link</a> in it."), site.url.replace("//", "//me:secret@")
    site.update({"/": (302, {"Location": "/a"}, ""), "/a": html, "/round": (302, {"Location": "/round"}, "")})
    for result in (pagepith.fetch(url, extractor=BASELINE), BASELINE.extract(html, url)):
        assert f"({site.url}/b)" in result.markdown and "secret" not in result.to_record().model_dump_json()
    assert {each.headers["Authorization"] for each in site.asked} == {"Basic bWU6c2VjcmV0"}
    with pytest.raises(PagepithError, match="redirects") as raised:
        pagepith.fetch(f"{url}/round")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("address", ["me:secret@127.0.0.1:99999", "127.0.0.1:http", "me:secret/@127.0.0.1"])
@pytest.mark.usefixtures("names")
def test_a_bad_port_is_named(address, capsys):
    assert main(["extract", f"http://{address}/", "--model", "baseline"]) == 2
    told = capsys.readouterr().err
    assert "bad port" in told and "secret" not in told


@pytest.mark.usefixtures("browser")
def test_a_rendered_page_has_the_status_of_where_its_script_went(site):
    site.update({"/": "<script>location = '/lost'</script>", "/lost": (404, {}, page("Lost"))})
    result = pagepith.fetch(site.url, extractor=BASELINE, render=True)
    assert (result.url, result.http_status, result.warnings) == (f"{site.url}/lost", 404, ["error_page"])


def test_the_sandbox_is_given_up_only_where_it_cannot_start(caplog):
    playwright = Mock()
    playwright.chromium.launch.side_effect = [
        "safe",
        Error("No usable sandbox!"),
        "bare",
        Error("No such file"),
    ]
    assert (launch(playwright), caplog.text) == ("safe", "")
    assert launch(playwright) == "bare" and "sandbox cannot run" in caplog.text
    with pytest.raises(Error):
        launch(playwright)
    asked = [call.kwargs.get("chromium_sandbox") for call in playwright.chromium.launch.call_args_list]
    assert asked == [True, True, None, True]
