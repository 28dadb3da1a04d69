"""Runs inside the rivals' environment, where every extractor shares one interpreter and one thread."""

import gzip
import json
import re
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

Extract = Callable[[bytes, str | None], str]
# pagesift gives only Markdown, and its link addresses must not be scored as the page's words.
_ADDRESS = re.compile(r"\]\([^()\s]*\)")


def load_pagepith(model: str | None = None) -> Extract:
    import pagepith

    def extract(html: bytes, url: str | None) -> str:
        result = pagepith.extract(html, url, model=model)
        # These are computed on demand, so they are read here to be included in the timing.
        _ = result.title, result.author, result.date, result.quality_score
        return result.content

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
    "pagepith": load_pagepith,
    "pagepith, whole record": load_pagepith_record,
    "pagepith, baseline": partial(load_pagepith, "baseline"),
    "rs-trafilatura": load_rs_trafilatura,
    "trafilatura": load_trafilatura,
    "ChromeRAG": load_chromerag,
    "resiliparse": load_resiliparse,
    "pagesift": load_pagesift,
}


def read_html(path: str) -> bytes:
    data = Path(path).read_bytes()
    return gzip.decompress(data) if path.endswith(".gz") else data


def run_all(names: list[str]) -> None:
    """Answers each input line with one line. Extractors alternate on each page, to share timing noise."""
    extractors = {name: LOADERS[name]() for name in names}
    for extract in extractors.values():
        extract(b"<title>Warm</title><p>A first page, whose cost is measured elsewhere.</p>", None)
    for line in sys.stdin:
        path, url = json.loads(line)
        html, answers = read_html(path), {}
        for name, extract in extractors.items():
            started = time.process_time()
            try:
                text = extract(html, url)
            except Exception:  # a failure scores as empty output
                text = ""
            spent = time.process_time() - started
            answers[name] = _ADDRESS.sub("]", text) if name == "pagesift" else text, spent
        print(json.dumps(answers), flush=True)


def run_one(name: str, path: str) -> None:
    """CPU seconds from import to the first result, and the process's peak megabytes."""
    html = read_html(path)
    started = time.process_time()
    LOADERS[name]()(html, None)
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
        run_all(sys.argv[2:])
