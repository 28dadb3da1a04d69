"""Every address that is connected to here is one of the test's own servers on loopback."""

import pytest

import pagepith
from pagepith.errors import PrivateAddressError
from pagepith.web import guard
from tests.crawl.web import page


def test_which_addresses_are_public():
    private = """127.0.0.1 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1
        :: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""
    assert not list(filter(guard.is_public, private.split()))
    assert all(map(guard.is_public, ["9.0.0.1", "2a00::1", "::ffff:9.0.0.1", "64:ff9b::900:1"]))


@pytest.mark.parametrize("way", ["redirect", "name", "robots", "sitemap", "link"])
def test_a_public_site_leads_no_crawl_to_a_private_address(site, public, names, crawl, way):
    names["inside.test"] = names["www.public.test"] = ["127.0.0.1"]
    site["*"] = page("Private")
    public.update(
        {
            "redirect": {"/": (302, {"Location": site.url}, "")},
            "name": {"/": (302, {"Location": f"http://inside.test:{site.port}/"}, "")},
            "robots": {"/robots.txt": (302, {"Location": site.url}, "")},
            "sitemap": {"/": f"<sitemapindex><sitemap><loc>{site.url}</loc></sitemap></sitemapindex>"},
            "link": {"/": page("Home", f"http://www.public.test:{site.port}/")},
        }[way]
    )
    assert (crawl(public.url), list(crawl.failed.values()), site.asked) == (3, ["private_address"], [])


def test_a_private_start_gives_a_public_one_no_way_in(site, public, crawl):
    site.update({"/docs/": page("Docs"), "/admin": page("Admin")})
    public["/"] = 302, {"Location": f"{site.url}/admin"}, ""
    assert (crawl("/docs/", public.url), crawl.pages) == (3, {"/docs/"}) and "/admin" not in site.paths()


def test_a_name_that_turns_private_is_refused(site, public, names, crawl):
    names["public.test"] = lambda: ["127.0.0.1"] if public.asked else ["127.0.0.1", "127.0.0.2"]
    public["/robots.txt"] = 200, {"Connection": "close"}, ""
    assert (crawl(public.url), list(crawl.failed.values()), site.asked) == (3, ["private_address"], [])


def test_fetch_follows_a_private_site_anywhere_and_a_public_one_only_to_public_ones(site, public):
    site.update(
        {
            "/": (302, {"Location": "/a"}, ""),
            "/a": page("Private"),
            "/out": (302, {"Location": public.url}, ""),
        }
    )
    public["/"] = 302, {"Location": f"{site.url}/a"}, ""
    assert pagepith.fetch(site.url).title == "Private"
    with pytest.raises(PrivateAddressError):
        pagepith.fetch(f"{site.url}/out")
    assert site.paths() == ["/", "/a", "/out"]


def test_a_proxy_is_used_and_is_not_asked_for_a_private_address(site, public, monkeypatch):
    monkeypatch.setattr(guard, "getproxies", lambda: {"http": site.url})
    monkeypatch.setattr(guard, "proxy_bypass", lambda _: False)
    site[f"{public.url}/"] = 302, {"Location": f"{site.url}/a"}, ""
    with pytest.raises(PrivateAddressError):
        pagepith.fetch(f"{public.url}/")
    assert site.paths() == [f"{public.url}/"]
