"""Runs inside a built function, and adds to each answer its CPU time by part and its calls to AWS."""

import os
import time
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from botocore.client import BaseClient
from botocore.response import StreamingBody

from pagepith import Extractor, Result

_spent: Counter[str] = Counter()
_calls: Counter[str] = Counter()
_open_timers: list[str] = []


def _time(owner: type, method: str, name: str) -> None:
    original: Callable[..., Any] = getattr(owner, method)

    def timed(*arguments: Any, **named: Any) -> Any:
        if owner is BaseClient:
            _calls[arguments[1]] += 1
        _open_timers.append(name)
        started = time.process_time_ns()
        try:
            return original(*arguments, **named)
        finally:
            _open_timers.pop()
            if not _open_timers:
                _spent[name] += time.process_time_ns() - started

    setattr(owner, method, timed)


_time(Extractor, "extract", "extraction")
_time(Result, "to_record", "extraction")  # Text and Markdown are rendered here.
_time(BaseClient, "_make_api_call", "client")
_time(StreamingBody, "read", "client")
_wrapped = import_module(os.environ["WRAPPED_HANDLER"].removesuffix(".handler")).handler


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    _spent.clear()
    _calls.clear()
    started = time.process_time_ns()
    answer = _wrapped(event, context)
    _spent["own"] = time.process_time_ns() - started - _spent.total()
    # Not ru_maxrss, which starts from the parent process's.
    peak_kb = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return {**answer, "spent": _spent, "calls": _calls, "peak_kb": peak_kb}
