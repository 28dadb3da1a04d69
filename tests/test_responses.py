"""Real clients against a site on loopback."""

import gzip
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
import requests

import pagepith
from tests.pages import article

# Only the header tells that byte A4 is a euro sign here.
TITLE = "Fares rise to €5"
PAGE = article(TITLE, " See <a href=map>the map</a> for the way there.").encode("iso8859-15")
SPIDER = """
import pagepith, scrapy

class Site(scrapy.Spider):
    name = "site"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield pagepith.extract_response(response).to_record().model_dump()
        yield from response.follow_all(css="article a")
"""


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response({"/start": 302, "/gone": 404}.get(self.path, 200))
        self.send_header("Location", "/news/fares")
        self.send_header("Content-Type", "text/html; charset=iso-8859-15")
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(gzip.compress(PAGE))

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("get", [requests.get, lambda url: httpx.get(url, follow_redirects=True)])
def test_the_final_url_the_charset_and_the_status_are_used(site, get):
    result = pagepith.extract_response(get(f"{site}/start"))
    assert (result.url, result.title) == (f"{site}/news/fares", TITLE)
    assert f"[the map]({site}/news/map)" in result.markdown
    gone = pagepith.extract_response(get(f"{site}/gone"))
    assert "error_page" in gone.warnings and gone.quality_score < 0.5


def test_a_scrapy_crawl(site, tmp_path):
    (tmp_path / "spider.py").write_text(SPIDER)
    crawl = ["runspider", "spider.py", "-a", f"url={site}/start", "-O", "pages.jsonl"]
    quiet = ["-s", "TELNETCONSOLE_ENABLED=0", "-L", "ERROR"]
    subprocess.run([sys.executable, "-m", "scrapy", *crawl, *quiet], cwd=tmp_path, check=True, timeout=120)
    records = [json.loads(line) for line in (tmp_path / "pages.jsonl").read_bytes().splitlines()]
    assert [(record["url"], record["title"]) for record in records] == [
        (f"{site}/news/fares", TITLE),
        (f"{site}/news/map", TITLE),
    ]


def test_something_else_is_refused_by_name():
    with pytest.raises(pagepith.PagepithError, match="not str"):
        pagepith.extract_response("<p>a")
