"""Runs inside the rivals' environment, where every extractor shares one interpreter and one thread."""

import gzip
import json
import re
import resource
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

RELEASE_FOLDER = "release"
"""In the environment. It holds an earlier pagepith, to compare with."""
OF_RELEASE = "released "
"""Before the name of one of pagepith's systems, it asks for the earlier one's."""

Extract = Callable[[bytes, str | None], str]
# pagesift gives only Markdown, and its link addresses must not be scored as the page's words.
_ADDRESS = re.compile(r"\]\([^()\s]*\)")
_release_modules: dict[str, ModuleType] = {}


class Answer(NamedTuple):
    text: str
    seconds: float
    """Of CPU."""


def load_pagepith(*attributes: str, model: str | None = None) -> Extract:
    """A result computes on demand, so it is timed with these attributes read. The last is the text."""
    import pagepith

    def extract(html: bytes, url: str | None) -> str:
        result = pagepith.extract(html, url, model=model)
        return str([getattr(result, name) for name in attributes].pop())

    return extract


def load_pagepith_record() -> Extract:
    import pagepith

    return lambda html, url: pagepith.extract(html, url).to_record().content


def load_pagesift() -> Extract:
    import pagesift
    from resiliparse.parse.encoding import bytes_to_str, detect_encoding

    # It takes only text.
    return lambda html, url: pagesift.convert(bytes_to_str(html, detect_encoding(html)), url).markdown or ""


def load_trafilatura() -> Extract:
    import trafilatura

    return lambda html, url: trafilatura.extract(html, url=url, include_comments=False) or ""


def load_rs_trafilatura() -> Extract:
    import rs_trafilatura

    return lambda html, url: rs_trafilatura.extract_bytes(html, url=url).main_content


def load_resiliparse() -> Extract:
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.encoding import bytes_to_str, detect_encoding

    return lambda html, _: extract_plain_text(
        bytes_to_str(html, detect_encoding(html)), main_content=True, alt_texts=False
    )


def load_chromerag() -> Extract:
    from chromerag import ChromeRAG

    extractor = ChromeRAG()

    def extract(html: bytes, url: str | None) -> str:
        markdown = extractor.extract(html, url).markdown
        return markdown.split("\n---\n", 1)[-1] if markdown.startswith("---\n") else markdown

    return extract


LOADERS: dict[str, Callable[[], Extract]] = {
    "pagepith": partial(load_pagepith, "content"),
    "pagepith, with metadata": partial(load_pagepith, "title", "author", "date", "content"),
    "pagepith, Markdown": partial(load_pagepith, "markdown"),
    "pagepith, whole record": load_pagepith_record,
    "pagepith, baseline": partial(load_pagepith, "content", model="baseline"),
    "rs-trafilatura": load_rs_trafilatura,
    "trafilatura": load_trafilatura,
    "ChromeRAG": load_chromerag,
    "resiliparse": load_resiliparse,
    "pagesift": load_pagesift,
}


def read_html(path: str) -> bytes:
    data = Path(path).read_bytes()
    return gzip.decompress(data) if path.endswith(".gz") else data


@contextmanager
def release_imported() -> Iterator[None]:
    """Within it, `pagepith` is the earlier one. So the two can take turns in one process."""

    def take_modules() -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] == "pagepith"}

    current = take_modules()
    sys.modules.update(_release_modules)
    sys.path.insert(0, str(Path(sys.prefix, RELEASE_FOLDER)))
    try:
        yield
    finally:
        del sys.path[0]
        _release_modules.update(take_modules())
        sys.modules.update(current)


def imports_of(name: str) -> AbstractContextManager[None]:
    return release_imported() if name.startswith(OF_RELEASE) else nullcontext()


@cache
def extractor_of(name: str) -> Extract:
    return LOADERS[name.removeprefix(OF_RELEASE)]()


def take_turn(name: str, html: bytes, url: str | None) -> Answer:
    with imports_of(name):
        extract = extractor_of(name)
        started = time.process_time()
        try:
            text = extract(html, url)
        except Exception as error:  # a failure scores as empty output
            print(f"{name} fails on {url}: {error!r:.200}", file=sys.stderr)
            text = ""
        seconds = time.process_time() - started
    return Answer(_ADDRESS.sub("]", text) if name == "pagesift" else text, seconds)


def take_turns() -> None:
    """Answers each input line, which names a page and some systems, with one line."""
    for line in sys.stdin:
        path, url, names = json.loads(line)
        html = read_html(path)
        print(json.dumps([take_turn(name, html, url) for name in names]), flush=True)


def run_one(name: str, path: str) -> None:
    """CPU seconds from import to the first result, and the process's peak megabytes."""
    html = read_html(path)
    with imports_of(name):
        started = time.process_time()
        extractor_of(name)(html, None)
        seconds = time.process_time() - started
    # On Linux, `ru_maxrss` would carry over the peak of the parent process.
    status = Path("/proc/self/status")
    if status.exists():
        kilobytes = float(status.read_text().partition("VmHWM:")[2].split()[0])
    else:
        kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps([seconds, kilobytes / 1024]))


if __name__ == "__main__":
    if sys.argv[1] == "one":
        run_one(*sys.argv[2:])
    else:
        take_turns()
