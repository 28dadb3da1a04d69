"""Races that are forced step by step, and calls to the API's routes. They run while the queues are empty."""

import gzip
import time
from collections.abc import Callable

import urllib3

from infra.local.stack import LocalStack
from infra.soak.faults import Faults
from infra.soak.traffic import Traffic, Upload
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.extraction.api_keys import API_PREFIX
from pagepith.cloud.extraction.erasure import Erasure

_LONGEST_WAIT = 60
_CORRECTION = ("p:first-of-type",)


class SceneError(Exception):
    """The stack did not answer as the scene needs."""


class Scenes:
    def __init__(self, local: LocalStack, traffic: Traffic, faults: Faults) -> None:
        self._local, self._traffic, self._faults = local, traffic, faults
        self._http = urllib3.PoolManager(retries=False, timeout=_LONGEST_WAIT)
        self.problems: list[str] = []

    def play(self, number: int) -> None:
        for scene in (self._overtaken_write, self._deletion_under_a_write, self._through_the_api):
            self._local.drain()
            try:
                scene(number)
            except SceneError as error:
                self.problems.append(f"{scene.__name__} {number}: {error}")

    def _overtaken_write(self, number: int) -> None:
        """A newer upload is finished while the write for the older one is on its way."""
        key, traffic = f"overtaken/{number}.html", self._traffic
        held, released = self._faults.hold(key, "overtaken writes")
        traffic.put(key, traffic.new_upload(number))
        try:
            _wait_for(held.is_set)
            traffic.put(key, traffic.new_upload(number + 1))
            _wait_for(lambda: self._local.results.read(self._pointer(key)) is not None)
        finally:
            released.set()

    def _deletion_under_a_write(self, number: int) -> None:
        key, traffic = f"deleted/{number}.html", self._traffic
        held, released = self._faults.hold(key, "deletions under a write")
        traffic.put(key, traffic.new_upload(number))
        try:
            _wait_for(held.is_set)
            Erasure(self._local.results, self._local.stack.bucket("Training"))(self._pointer(key))
        finally:
            released.set()
        traffic.histories[key].fate = "deleted for good"
        traffic.send_late(key)

    def _through_the_api(self, number: int) -> None:
        """Of three pages, one stays corrected, one has its correction withdrawn, and one is deleted."""
        for fate in ("corrected", "withdrawn", "deleted"):
            upload = self._traffic.new_upload(number, site=f"{fate}{number}")
            name = self._upload(upload)
            self._local.drain()
            asked = {"id": name, "drop": _CORRECTION, "redo_site": False}
            # On some pages the selector matches nothing, or everything.
            correction = self._call("POST", "/corrections", (201, 400, 422), json=asked).get("correction_id")
            if correction and fate == "corrected":
                upload.dropped = _CORRECTION
            elif correction and fate == "withdrawn":
                self._call("DELETE", f"/corrections/{correction}")
            elif fate == "deleted":
                self._call("DELETE", f"/results/{name}")
                self._call("GET", f"/results/{name}", (404,))
                if self._call("GET", f"/corrections?site={fate}{number}.example")["corrections"]:
                    raise SceneError("a deleted page's correction is still listed")
                self._traffic.histories[API_PREFIX + name].fate = "deleted for good"
                self._traffic.send_late(API_PREFIX + name)

    def _upload(self, upload: Upload) -> str:
        answer = self._call("POST", "/pages", (201,), json={"url": upload.url})
        body = upload.body if upload.body.startswith(b"\x1f\x8b") else gzip.compress(upload.body)
        self._http.request("PUT", answer["upload_url"], body=body, headers={"Content-Type": "text/html"})
        self._traffic.note(API_PREFIX + answer["id"], upload)
        return str(answer["id"])

    def _call(self, method: str, path: str, statuses: tuple[int, ...] = (200,), json: object = None) -> dict:
        answer = self._http.request(method, self._local.api_url + path, json=json)
        self._traffic.counts["calls to the API"] += 1
        if answer.status not in statuses:
            raise SceneError(f"{method} {path} answered {answer.status}: {answer.data[:200]!r}")
        return answer.json()

    def _pointer(self, key: str) -> Pointer:
        return Pointer(bucket=self._local.results.pages_bucket, key=key)


def _wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _LONGEST_WAIT
    while not condition():
        if time.monotonic() > deadline:
            raise SceneError("the stack did not get there in time")
        time.sleep(0.02)
