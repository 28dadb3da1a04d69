"""What a rendered page may reach. Every address here is one of the test's own servers on loopback."""

import pytest

import pagepith
from pagepith.errors import PrivateAddressError
from pagepith.web import browser as rendering
from tests.browser import browser  # noqa: F401
from tests.crawl.web import names, page, public, site  # noqa: F401

# ruff: noqa: F811

pytestmark = pytest.mark.usefixtures("browser")
BASELINE = pagepith.Extractor("baseline")


def test_a_public_page_is_rendered_and_its_requests_reach_no_private_address(site, public, names):
    names["inside.test"] = ["127.0.0.1"]
    public["/"] = f"""<div id=root></div><iframe src="{site.url}/frame"></iframe><script>
        new WebSocket("ws://127.0.0.1:{site.port}/socket");
        const others = ["{site.url}/address", "http://inside.test:{site.port}/name", "/redirect"];
        Promise.allSettled(others.map(other => fetch(other, {{mode: "no-cors"}})))
          .then(() => fetch("/data")).then(answer => answer.text()).then(html => root.innerHTML = html);
    </script>"""
    public.update({"/redirect": (302, {"Location": f"{site.url}/moved"}, ""), "/data": page("By script")})
    result = pagepith.fetch(public.url, extractor=BASELINE, render=True)
    assert (result.title, site.asked) == ("By script", []) and "/redirect" in public.paths()


def test_a_public_page_cannot_go_on_to_a_private_one(site, public):
    site["/"], public["/"] = page("Private"), f"<script>location = '{site.url}'</script>"
    with pytest.raises(PrivateAddressError):
        pagepith.fetch(public.url, extractor=BASELINE, render=True)
    assert site.asked == []


def test_behind_the_user_s_proxy_a_private_page_gives_no_result(site, public, names, monkeypatch):
    monkeypatch.setattr(rendering, "has_proxy", lambda: True)
    names["127.0.0.2"] = ["127.0.0.2"]
    site["/"], public["/"] = page("Private"), f"<script>location = '{site.url}'</script>"
    with pytest.raises(PrivateAddressError):
        pagepith.fetch(f"http://127.0.0.2:{public.port}/", extractor=BASELINE, render=True)
