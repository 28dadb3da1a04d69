"""A site on loopback that a test edits, and names that resolve to it."""

import socket
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from pagepith.web import guard
from tests.pages import PROSE


class Asked(NamedTuple):
    path: str
    headers: dict
    status: int
    time: float


def page(title, *links, text=""):
    anchors = "".join(f'<a href="{link}">Link</a> ' for link in links)
    head = f"<!doctype html><html lang=en><title>{title}</title>"
    return f"{head}<nav>{anchors}</nav><h1>{title}</h1><p>{PROSE}{text}"


class Site(dict):
    """By path: a body, `(status, headers, body)`, or a function of the path that returns either."""

    url = port = None

    def __init__(self):
        self.asked = []

    def paths(self, status=None):
        return [each.path for each in self.asked if status in (None, each.status)]

    def answer(self, path):
        answer = self.get(path, self.get("*", (404, {}, "")))
        answer = answer(path) if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        return status, {"Content-Type": "text/html", "ETag": f'"{zlib.crc32(body)}"', **headers}, body


@contextmanager
def serving(host="127.0.0.1", port=0):
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self):
            now = time.monotonic()
            status, headers, body = site.answer(self.path)
            if status == 200 and self.headers["If-None-Match"] == headers["ETag"] != "":
                status, body = 304, b""
            site.asked.append(Asked(self.path, dict(self.headers), status, now))
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def handle(self):
            with suppress(ConnectionError):
                super().handle()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((host, port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site.port, site.url = server.server_port, f"http://{host}:{server.server_port}"
        try:
            yield site
        finally:
            server.shutdown()


@pytest.fixture
def names(monkeypatch):
    """Each name's addresses. No real name is looked up, and no proxy is used."""
    addresses = {"127.0.0.1": ["127.0.0.1"]}

    async def resolve(host):
        if host not in addresses:
            raise socket.gaierror("no such name")
        return addresses[host]() if callable(addresses[host]) else addresses[host]

    monkeypatch.setattr(guard, "resolve", resolve)
    monkeypatch.setattr(guard, "getproxies", dict)
    return addresses


@pytest.fixture
def site(names):
    with serving() as served:
        yield served


@pytest.fixture
def public(site, names, monkeypatch):
    """A second site on loopback, at the first's port, whose address the guard is told to take as public."""
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("this system has only one loopback address")
    monkeypatch.setattr(guard, "is_public", "127.0.0.2".__eq__)
    names["public.test"] = ["127.0.0.2"]
    with serving("127.0.0.2", site.port) as served:
        served.url = f"http://public.test:{site.port}"
        yield served
