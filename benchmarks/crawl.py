"""Crawls a manual on loopback into the example's store, edits it and crawls again. Also trafilatura."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from argparse import ArgumentParser
from collections import Counter
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from examples import update_index

# Its crawler only lists addresses, so a user then fetches each again. By default it refuses loopback, and
# waits five seconds between pages.
TRAFILATURA = """
import sys
import trafilatura
from trafilatura import spider
from trafilatura.settings import use_config

config = use_config()
config["DEFAULT"].update(SLEEP_TIME="0", SSRF_PROTECTION="off")
_, known = spider.focused_crawler(sys.argv[1], max_seen_urls=100_000, config=config)
for url in known if sys.argv[2] == "extract" else ():
    trafilatura.extract(trafilatura.fetch_url(url, config=config), url, output_format="markdown")
print(len(known), "addresses", file=sys.stderr)
"""
PARAGRAPH = (
    "<p>This paragraph was added to the manual later, so that the second crawl has an edit to find.</p>"
)
EDITED, REMOVED = 20, 10


class Manual(SimpleHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True
    statuses: Counter[int] = Counter()  # noqa: RUF012

    def log_request(self, code: int | str = 0, size: int | str = 0) -> None:
        self.statuses[int(code)] += 1

    def log_message(self, *_: Any) -> None:
        pass


def measure(name: str, *arguments: str) -> None:
    Manual.statuses.clear()
    started = time.monotonic()
    with subprocess.Popen([sys.executable, *arguments], stderr=subprocess.PIPE, text=True) as process:
        told = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(told)
    seconds, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    print(f"{name}: {seconds:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB", flush=True)
    print(f"  statuses {dict(Manual.statuses)}; {told.splitlines()[-1].partition(';')[0]}", flush=True)


def edit(manual: Path) -> None:
    """Adds a paragraph before the second one of some pages, and removes some pages that list no others."""
    pages = {path: path.read_text() for path in sorted(manual.glob("*.html"))}
    leaves = [path for path, html in pages.items() if html.count("<p>") > 5 and 'class="toc"' not in html]
    chosen = random.Random(0).sample(leaves, EDITED + REMOVED)
    for path in chosen[:EDITED]:
        place = [found.start() for found in re.finditer("<p>", pages[path])][1]
        path.write_text(pages[path][:place] + PARAGRAPH + pages[path][place:])
    for path in chosen[EDITED:]:
        path.unlink()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("manual", type=Path, help="such as /usr/share/doc/postgresql-doc-15/html")
    parser.add_argument("--no-rival", action="store_true", help="leave trafilatura out")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Manual, directory=f"{folder}/site")) as server,
    ):
        manual = Path(shutil.copytree(args.manual, f"{folder}/site/manual"))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/manual/"
        print(f"{len(list(manual.rglob('*.html')))} pages on disk")
        if not args.no_rival:
            measure("trafilatura, finding", "-c", TRAFILATURA, url, "find")
            measure("trafilatura, finding and extracting", "-c", TRAFILATURA, url, "extract")
        crawl = ("-m", "pagepith", "crawl", url, "--format", "chunks", "--output-dir")
        with closing(update_index.open_index(f"{folder}/index.sqlite")) as index:
            measure("pagepith, first crawl", *crawl, f"{folder}/out")
            print(f"  index: {dict(update_index.update(index, f'{folder}/out'))}")
            edit(manual)
            measure(f"pagepith, after {EDITED} edits and {REMOVED} removals", *crawl, f"{folder}/out")
            print(f"  index: {dict(update_index.update(index, f'{folder}/out'))}")
            measure("pagepith, into an empty folder", *crawl, f"{folder}/fresh")
            rows = index.execute("SELECT id, text, fields FROM chunks JOIN vectors USING (id)")
            indexed = {row[0]: {"id": row[0], "text": row[1], **json.loads(str(row[2]))} for row in rows}
        fresh = map(json.loads, Path(folder, "fresh", "chunks.jsonl").read_bytes().splitlines())
        if indexed != {chunk["id"]: chunk for chunk in fresh}:
            raise SystemExit("the index differs from a fresh crawl's chunks")
        print(f"the index equals a fresh crawl's {len(indexed):,} chunks, in every field")


if __name__ == "__main__":
    main()
