import pytest

from pagepith.sites.names import site_of


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("HTTPS://WWW.Example.COM.:443/a", "example.com"),
        ("example.com/a", "example.com"),
        ("http://user@example.com:8080/", "example.com:8080"),
        ("localhost:3000", "localhost:3000"),
        ("http://[::1]:3000/", "[::1]:3000"),
        ("https://bücher.example/", "xn--bcher-kva.example"),
        ("https://web.archive.org/web/20240102030405id_/http://www.example.com:80/a", "example.com"),
        ("https://web.archive.org/web/2024/example.com/a", "example.com"),
        ("https://archive.test/all/20240102030405/https:/example.com/a", "example.com"),
        ("https://web.archive.org/about", "web.archive.org"),
        ("https://blog.test/20240102030405/example.com", "blog.test"),
        ("https://blog.test/?to=/20240102030405/https://example.com", "blog.test"),
        *((url, "") for url in (None, "", "file:///a/b.html", "file:/a", "file://nas/a", "saved/a.html")),
        *((url, "") for url in ("about:blank", "s3://bucket/a", "C:\\a.html", "http://[", "http://a:b/")),
    ],
)
def test_the_site_of_an_address(url, site):
    assert site_of(url) == site
