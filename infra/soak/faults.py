"""Planned faults. Each is triggered by a given write or delivery, so none depends on timing."""

import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from werkzeug.wrappers import Request, Response

from infra.local.stack import LocalStack
from pagepith.cloud.aws.messages import Pointer

Fault = Literal[
    "throttled calls", "workers killed at K.json", "workers killed at K.md", "throttled deliveries"
]
FAULTS: tuple[Fault, ...] = get_args(Fault)
# More than botocore's own retries, and more than any function's attempts.
_REFUSED_CALLS, _REFUSED_DELIVERIES = 3, 12
_LONGEST_HOLD = 15


@dataclass
class _Planned:
    name: str
    times: int
    strike: Callable[[Request], Response | None]
    must_strike: bool = True


class Faults:
    def __init__(self, local: LocalStack) -> None:
        self.struck: Counter[str] = Counter()
        self._local, self._lock = local, threading.Lock()
        self._at_writes: dict[str, _Planned] = {}
        self._at_deliveries: dict[str, _Planned] = {}
        local.moto.interceptors.append(self._intercept)
        local.throttles = self._throttles

    def plan(self, key: str, fault: Fault) -> None:
        if fault == "throttled deliveries":
            # The other messages in its batch are throttled too.
            self._at_deliveries[key] = _Planned(fault, _REFUSED_DELIVERIES, _slow_down)
        elif fault == "throttled calls":
            self._at_writes[self._path(key, ".json")] = _Planned(fault, _REFUSED_CALLS, _slow_down)
        else:
            self._at_writes[self._path(key, fault.rpartition("K")[2])] = _Planned(fault, 1, self._kill_caller)

    def plan_if_written(self, key: str, fault: Fault) -> None:
        """For a page whose result may never be written again."""
        self.plan(key, fault)
        for suffix in (".json", ".md"):
            if planned := self._at_writes.get(self._path(key, suffix)):
                planned.must_strike = False

    def hold(self, key: str, name: str) -> tuple[threading.Event, threading.Event]:
        """The next write of a record sets the first event, and then waits for the second."""
        held, released = threading.Event(), threading.Event()

        def wait(_: Request) -> None:
            held.set()
            released.wait(_LONGEST_HOLD)

        self._at_writes[self._path(key, ".json")] = _Planned(name, 1, wait)
        return held, released

    def unstruck(self) -> list[str]:
        waiting = {**self._at_writes, **self._at_deliveries}
        return [
            f"{place!r}: the planned fault ({plan.name}) never struck"
            for place, plan in waiting.items()
            if plan.must_strike
        ]

    def _path(self, key: str, suffix: str) -> str:
        results = self._local.results
        return f"/{results.bucket.name}/{results.key(Pointer(bucket=results.pages_bucket, key=key), suffix)}"

    def _intercept(self, request: Request) -> Response | None:
        planned = self._take(self._at_writes, request.path) if request.method == "PUT" else None
        return planned.strike(request) if planned else None

    def _throttles(self, event: Any) -> bool:
        bodies = "".join(message.get("body", "") for message in event.get("Records", ()))
        return any(self._take(self._at_deliveries, key) for key in list(self._at_deliveries) if key in bodies)

    def _take(self, plans: dict[str, _Planned], place: str) -> _Planned | None:
        with self._lock:
            if planned := plans.get(place):
                planned.times -= 1
                self.struck[planned.name] += 1
                if not planned.times:
                    del plans[place]
            return planned

    def _kill_caller(self, request: Request) -> None:
        """The write still happens, as when a function dies while its request is on the way."""
        for worker in self._local.workers:
            if worker.name in request.headers.get("User-Agent", ""):
                worker.kill()


def _slow_down(_: Request) -> Response:
    return Response("<Error><Code>SlowDown</Code></Error>", 503)
