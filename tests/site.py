"""A small web site on loopback."""

import gzip
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.pages import PROSE, article

SHELL = """<!doctype html><title>App</title>
<noscript>You need to enable JavaScript to run this app.</noscript>
<div id=root></div><script>fetch("/data").then(r => r.json()).then(html => root.innerHTML = html)</script>"""
ANSWERS = {
    "/story": (200, {"Content-Type": "text/html; charset=koi8-r"}, article("Паром").encode("koi8-r")),
    "/moved": (302, {"Location": "/story"}, b"Moved"),
    "/circle": (302, {"Location": "/circle"}, b""),
    "/gone": (404, {}, article().encode()),
    "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"<p>a" * 1_000_000)),
    "/shell": (200, {"Content-Type": "text/html"}, SHELL.encode()),
    "/data": (200, {}, json.dumps(f"<article><h1>By script</h1><p>{PROSE}</article>").encode()),
    "/busy": (200, {"Content-Type": "text/html"}, b"<div id=root></div><script>for (;;);</script>"),
}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = ANSWERS.get(self.path, (200, {}, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)
            while self.path == "/trickle":
                self.wfile.write(b"<p>a")
                time.sleep(0.05)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
