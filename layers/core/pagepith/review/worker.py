"""The one thread that touches a folder under review: it serves requests, and scores pages between them."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self, TypeVar

Answer = TypeVar("Answer")

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, step: Callable[[], bool]) -> None:
        """`step` does a little of the background work, and returns False if there was none."""
        self._step, self._thread = step, ThreadPoolExecutor(1)
        self._is_step_queued = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(cancel_futures=True)

    def call(self, request: Callable[[], Answer]) -> Answer:
        """It waits for at most one step. Steps begin after the first call, so that the list comes first."""
        answer = self._thread.submit(request)
        self._thread.submit(self._queue_step)
        return answer.result()

    def _queue_step(self) -> None:
        if not self._is_step_queued:
            self._is_step_queued = True
            with suppress(RuntimeError):  # the thread has been shut down
                self._thread.submit(self._take_step)

    def _take_step(self) -> None:
        self._is_step_queued = False
        try:
            if self._step():
                self._queue_step()
        except Exception:
            log.exception("the folder could not be read to its end")
