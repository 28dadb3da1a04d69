"""Extraction on several cores, with a bounded number of pages in flight."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from pagepith.batch.items import Failure
from pagepith.batch.sources import Source
from pagepith.errors import InputError, OptionError, PagepithError, naming_memory_errors
from pagepith.extractor import Extractor
from pagepith.llm.language_model import LanguageModel
from pagepith.options import Options
from pagepith.responses import extract_body
from pagepith.result import Result, with_status

_IN_FLIGHT_PER_WORKER = 8

Outcome = TypeVar("Outcome")
Finish = Callable[[Source, Result], Outcome]
"""Turns a source and its result into plain data. It is sent to the workers."""


class Setup(NamedTuple):
    """An Extractor's arguments, from which each worker makes its own."""

    model: str | Path | None
    options: Options
    site_profiles: str | Path | None
    site_rules: str | Path | None = None
    language_model: LanguageModel | None = None
    site_memory: bool = False


def run_all(
    sources: Iterable[Source | Failure],
    setup: Setup,
    workers: int | None,
    finish: Finish[Outcome],
    start_method: str | None = None,
) -> Generator[Outcome | Failure, None, None]:
    """One outcome for each source, in the same order."""
    if workers is not None and workers < 1:
        raise OptionError(f"workers must be at least 1, not {workers}")
    # A bad model fails here, once, and not for each page.
    extractor = Extractor(*setup)
    if workers == 1:
        return (_extract(source, extractor, finish) for source in sources)
    return _Pool(setup, workers or _usable_cores(), finish, start_method).run(sources)


class _Pool(Generic[Outcome]):
    def __init__(self, setup: Setup, workers: int, finish: Finish[Outcome], start_method: str | None) -> None:
        self._context = multiprocessing.get_context(start_method)
        self._setup, self._workers, self._finish = setup, workers, finish
        self._executor = self._start()
        self._pending: deque[tuple[Source | Failure, Future[Outcome | Failure]]] = deque()

    def run(self, sources: Iterable[Source | Failure]) -> Generator[Outcome | Failure, None, None]:
        try:
            for source in sources:
                self._pending.append((source, self._submit(source)))
                if len(self._pending) >= self._workers * _IN_FLIGHT_PER_WORKER:
                    yield from self._oldest()
            while self._pending:
                yield from self._oldest()
        finally:
            self._executor.shutdown(cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._workers, self._context, initializer=_prepare_worker)

    def _submit(self, source: Source | Failure) -> Future[Outcome | Failure]:
        try:
            return self._executor.submit(_work, source, self._setup, self._finish)
        except BrokenProcessPool as error:
            refused: Future[Outcome | Failure] = Future()
            refused.set_exception(error)
            return refused

    def _oldest(self) -> Iterable[Outcome | Failure]:
        with suppress(BrokenProcessPool):
            outcome = _outcome(*self._pending[0])
            self._pending.popleft()
            return [outcome]
        # A dead worker fails every page in flight. Retried one at a time, only the page at fault fails.
        self._restart()
        return [self._alone(self._pending.popleft()[0]) for _ in range(len(self._pending))]

    def _alone(self, source: Source | Failure) -> Outcome | Failure:
        if isinstance(source, Failure):
            return source
        try:
            return _outcome(source, self._submit(source))
        except BrokenProcessPool:
            self._restart()
            return Failure(source.name, "worker_died", "the process that was extracting this page died")

    def _restart(self) -> None:
        self._executor.shutdown()
        self._executor = self._start()


def _outcome(source: Source | Failure, work: Future[Outcome | Failure]) -> Outcome | Failure:
    """Memory can also run out while a page or its record passes between processes."""
    try:
        with naming_memory_errors():
            return work.result()
    except InputError as error:
        return source if isinstance(source, Failure) else Failure(source.name, error.code, str(error))


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _worker_extractor(setup: Setup) -> Extractor:
    return Extractor(*setup)


def _work(source: Source | Failure, setup: Setup, finish: Finish[Outcome]) -> Outcome | Failure:
    return _extract(source, _worker_extractor(setup), finish)


def _extract(source: Source | Failure, extractor: Extractor, finish: Finish[Outcome]) -> Outcome | Failure:
    if isinstance(source, Failure):
        return source
    try:
        with naming_memory_errors():
            result = extract_body(extractor, source.html, source.url, source.content_type)
            result.warc_record_id, result.warc_date = source.warc_record_id, source.warc_date
            return finish(source, with_status(result, source.status, source.warnings))
    except InputError as error:
        return Failure(source.name, error.code, str(error))
    except PagepithError:
        # A bad selector or model is no fault of this page, and would fail all the others too.
        raise
    except Exception as error:
        return Failure(source.name, "internal_error", f"{type(error).__name__}: {error}")
