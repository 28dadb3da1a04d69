"""The local stack with the real handlers in this process, so that a test decides what runs when."""

import gzip
import json
import os
import runpy
import shutil
from functools import cached_property
from unittest import mock

import httpx
from werkzeug.wrappers import Response

from infra.local.contents import contents
from infra.local.events import s3_event_body
from infra.local.gateway import Gateway
from infra.local.worker import lambda_context
from infra.templates import ROOT
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.aws.queues import depth
from pagepith.corrections.label import corpus_keys
from pagepith.scoring.bundle import DEFAULT_BUNDLE

ARTICLE = (ROOT / "samples" / "article.html").read_bytes()
ALL_FINAL = {"QualityThreshold": "0"}
ALL_DOUBTFUL = {"QualityThreshold": "1"}


def article(word):
    """The sample article, with `word` in its first paragraph."""
    return ARTICLE.replace(b"A loaf that", f"A {word} loaf that".encode())


def add_label(bucket, kind, label):
    page_key, label_key = corpus_keys(kind, label.page_id(ARTICLE))
    bucket.put(label_key, label.to_corpus_json(kind))
    bucket.put(page_key, gzip.compress(ARTICLE))


def bundle_named(folder, version):
    """A copy of the shipped bundle under another version."""
    copy = shutil.copytree(DEFAULT_BUNDLE, folder / version)
    manifest = json.loads((copy / "manifest.json").read_text())
    (copy / "manifest.json").write_text(json.dumps({**manifest, "model_version": version}))
    return copy


class Harness:
    def __init__(self, local):
        self.local, self.stack = local, local.stack
        self.pages, self.results = local.stack.bucket("Pages"), local.results
        self.pollers = local.pollers(self.invoke)
        self.modules = {}

    def module(self, function):
        if function not in self.modules:
            name = self.local.deployment.named(function).properties["Handler"].removesuffix(".handler")
            with mock.patch.dict(os.environ, self.local.function_environment(function)):
                self.modules[function] = runpy.run_module(name)
        return self.modules[function]

    def invoke(self, function, event):
        with mock.patch.dict(os.environ, self.local.function_environment(function)):
            return self.module(function)["handler"](event, lambda_context(function))

    @cached_property
    def api(self):
        gateway = Gateway(self.invoke)
        gateway.add_routes(self.local.deployment)
        return httpx.Client(transport=httpx.WSGITransport(gateway), base_url="http://127.0.0.1")

    def upload(self, body, **asked):
        """Send a page through POST /pages, and return its ID."""
        answer = self.api.post("/pages", json=asked).raise_for_status().json()
        httpx.put(answer["upload_url"], content=body).raise_for_status()
        return answer["id"]

    def places_with(self, word):
        return sorted(place for place, data in contents(self.local.deployment) if word.encode() in data)

    def drain(self, *queues):
        while sum(self.pollers[queue].poll() for queue in queues or self.pollers):
            pass

    def announce(self, key):
        """Deliver an S3 event for `key` straight to the ingest function."""
        return self.invoke("IngestFunction", json.loads(s3_event_body(self.pages.name, key)))

    def pointer(self, key):
        return Pointer(bucket=self.pages.name, key=key)

    def record(self, key):
        return self.results.read(self.pointer(key))

    def markdown(self, key):
        raw = self.results.bucket.read(self.results.key(self.pointer(key), ".md"))[0]
        return None if raw is None else raw.decode()

    def waiting(self, queue):
        return depth(self.stack[queue]).waiting

    def once_before(self, matches, action):
        """Run `action` while the next request that `matches` is on its way."""

        def intercept(request):
            if matches(request) and intercept in self.local.moto.interceptors:
                self.local.moto.interceptors.remove(intercept)
                return action()
            return None

        self.local.moto.interceptors.append(intercept)

    def deny(self, matches):
        self.local.moto.interceptors.append(lambda request: denied() if matches(request) else None)


def denied():
    return Response("<Error><Code>AccessDenied</Code></Error>", 403)


def writes(suffix):
    return lambda request: request.method == "PUT" and request.path.endswith(suffix)


def calls(operation):
    return lambda request: operation in request.headers.get("X-Amz-Target", "")
