"""Corrections, withdrawals and deletions, of pages whose work may still be in flight."""

import random
from typing import Any

import urllib3

from infra.local.stack import LocalStack
from infra.soak.faults import FAULTS, Faults
from infra.soak.traffic import Traffic
from pagepith import Extractor
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.extraction.api_keys import id_of
from pagepith.cloud.extraction.erasure import Erasure

CORRECTED_SHARE, WITHDRAWN_SHARE, DELETED_SHARE = 0.08, 0.03, 0.04
FAULTY_SHARE = 0.3
LONGEST_WAIT = 60
_WRITE_FAULTS = [fault for fault in FAULTS if fault != "throttled deliveries"]
_RECENT, _TRIES = 30, 4


class AnswerError(Exception):
    """The stack did not answer as it should."""


class Curator:
    def __init__(self, local: LocalStack, traffic: Traffic, faults: Faults, seed: int) -> None:
        self._local, self._traffic, self._faults = local, traffic, faults
        self._random, self._baseline = random.Random(f"curator {seed}"), Extractor("baseline")
        self._faulty: set[str] = set()
        self.problems: list[str] = []

    def act_at_random(self) -> None:
        for share, action, suits in (
            (CORRECTED_SHARE, self.correct, lambda upload: upload.is_alone and upload.kind == "page"),
            (WITHDRAWN_SHARE, self.withdraw, lambda upload: upload.correction),
            (DELETED_SHARE / 2, self.delete, lambda upload: upload.correction),
            (DELETED_SHARE / 2, self.delete, lambda upload: upload.kind != "poison"),
        ):
            histories = self._traffic.histories
            keys = [key for key in self._traffic.recent_keys(_RECENT) if suits(histories[key].uploads[-1])]
            if self._random.random() < share and keys:
                self._maybe_plan_fault(key := self._random.choice(keys[-3:]))
                try:
                    action(key)
                except AnswerError as error:
                    self.problems.append(f"{key!r}: {error}")

    def correct(self, key: str) -> None:
        """The right text is said to be half of the baseline's lines."""
        upload = self._traffic.histories[key].uploads[-1]
        lines = self._baseline.extract(upload.body).content.splitlines()
        half = (len(lines) + 1) // 2
        start = self._random.randint(0, len(lines) - half)
        asked = {"key": key, "text": "\n".join(lines[start : start + half])}
        # Some pages have no text to choose from.
        if name := self.call("POST", "/corrections", (201, 400, 422), asked).get("correction_id"):
            upload.correction, upload.correction_id = asked["text"], name
            self._traffic.counts["corrections"] += 1

    def withdraw(self, key: str) -> None:
        upload = self._traffic.histories[key].uploads[-1]
        if upload.correction:
            self.call("DELETE", f"/corrections/{upload.correction_id}")
            upload.correction = None
            self._traffic.counts["withdrawals"] += 1

    def delete(self, key: str) -> None:
        results = self._local.results
        if name := id_of(key):
            self.call("DELETE", f"/results/{name}")
            self.call("GET", f"/results/{name}", (404,))
        else:
            Erasure(results, self._local.stack.bucket("Training"))(
                Pointer(bucket=results.pages_bucket, key=key)
            )
        self._traffic.note_deletion(key)

    def call(self, method: str, path: str, statuses: tuple[int, ...] = (200,), json: object = None) -> Any:
        """Like any client, it tries again after a server's error."""
        for _ in range(_TRIES):
            url = self._local.api_url + path
            answer = urllib3.request(method, url, json=json, retries=False, timeout=LONGEST_WAIT)
            self._traffic.counts["calls to the API"] += 1
            if answer.status < 500:
                break
        if answer.status not in statuses:
            raise AnswerError(f"{method} {path} answered {answer.status}: {answer.data[:200]!r}")
        return answer.json()

    def _maybe_plan_fault(self, key: str) -> None:
        """One for each key, since more could use up a message's attempts."""
        if self._random.random() < FAULTY_SHARE and key not in self._faulty:
            self._faulty.add(key)
            self._faults.plan_if_written(key, self._random.choice(_WRITE_FAULTS))
