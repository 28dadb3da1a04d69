"""Races that are forced step by step, and calls to the API's routes. They run while the queues are empty."""

import time
from collections.abc import Callable

import urllib3

from infra.local.stack import LocalStack
from infra.soak.curator import LONGEST_WAIT, AnswerError, Curator
from infra.soak.faults import Faults
from infra.soak.traffic import Traffic, Upload
from infra.warc import warc_of
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.extraction.api_keys import keys_of


class Scenes:
    def __init__(self, local: LocalStack, traffic: Traffic, faults: Faults, curator: Curator) -> None:
        self._local, self._traffic, self._faults, self._curator = local, traffic, faults, curator
        self.problems: list[str] = []

    def play(self, number: int) -> None:
        for scene in (
            self._overtaken_write,
            self._deletion_under_a_write,
            self._through_the_api,
            self._other_deletions,
        ):
            self._local.drain()
            try:
                scene(number)
            except AnswerError as error:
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
            self._curator.delete(key)
        finally:
            released.set()

    def _through_the_api(self, number: int) -> None:
        """Of three pages, one stays corrected, one has its correction withdrawn, and one is deleted."""
        traffic, curator = self._traffic, self._curator
        for fate in (None, curator.withdraw, curator.delete):
            upload = traffic.new_upload(number, is_alone=True)
            answer = curator.call("POST", "/pages", (201,), {"url": upload.url})
            # Twice, so that the page has an old version.
            for _ in range(2):
                _put(answer["upload_url"], upload.body)
            traffic.note(key := keys_of(answer["id"]).page, upload)
            curator.correct(key)
            if fate:
                fate(key)

    def _other_deletions(self, number: int) -> None:
        """A WARC file, and a doubtful page that was sent to /extract."""
        traffic, curator = self._traffic, self._curator
        in_archive, doubtful = traffic.new_upload(number), traffic.new_upload(number)
        answer = curator.call("POST", "/pages", (201,), {"warc": True})
        _put(answer["upload_url"], warc_of(in_archive.url, _shell(in_archive).encode()))
        sent = {keys_of(answer["id"]).archive: in_archive}
        if name := curator.call("POST", "/extract", json={"html": _shell(doubtful)})["id"]:
            sent[keys_of(name).expiring] = doubtful
        self._local.drain()
        for key, upload in sent.items():
            traffic.note(key, upload)
            curator.delete(key)

    def _pointer(self, key: str) -> Pointer:
        return Pointer(bucket=self._local.results.pages_bucket, key=key)


def _put(address: str, body: bytes) -> None:
    urllib3.request("PUT", address, body=body, headers={"Content-Type": "text/html"}, timeout=LONGEST_WAIT)


def _shell(upload: Upload) -> str:
    return f"<title>{upload.marker}</title><noscript>Please enable JavaScript.</noscript><div id=root></div>"


def _wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + LONGEST_WAIT
    while not condition():
        if time.monotonic() > deadline:
            raise AnswerError("the stack did not get there in time")
        time.sleep(0.02)
