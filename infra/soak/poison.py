"""Imported by a worker before its handler: a page with "poison" in its URL then kills the process."""

import os
import signal
from typing import Any

from pagepith import Extractor, Result

_extract = Extractor.extract


def _extract_or_die(self: Extractor, html: str | bytes, url: str | None = None, **named: Any) -> Result:
    if "poison" in (url or ""):
        os.kill(os.getpid(), signal.SIGKILL)
    return _extract(self, html, url, **named)


Extractor.extract = _extract_or_die  # type: ignore[method-assign]
