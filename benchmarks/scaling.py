"""Shows that time and memory grow linearly with a page's size, and how soon a page past a limit is refused.

    python benchmarks/scaling.py

Each page is extracted and rendered in every format in a fresh process. The exit status is 1 if ten times
the page costs more than twenty times as much, or if a refusal takes more than a second of CPU.
"""

import argparse
import gzip
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pagepith

USUAL_BYTES = 300_000
MAX_GROWTH = 20
MAX_REFUSAL_SECONDS = 1.0
_SENTENCE = "The ferry leaves the pier at seven, and it is back before the tide turns. "

# What opens the page, and the part that is repeated to fill it.
SHAPES = {
    "paragraphs": ("<article>", f"<h2>Part #</h2><p>{_SENTENCE * 3}<a href=/#>more</a> <b>here</b></p>"),
    "one paragraph": ("<article><p>", f"{_SENTENCE}<i>#</i> "),
    "one table": ("<article><table><tr><th>a<th>b", f"<tr><td rowspan=2>#<td>{_SENTENCE}<tr><td>x"),
    "lists": ("<article><ol>", f"<li>{_SENTENCE}<ul><li># {_SENTENCE}</ul>"),
    "one code block": ("<article><pre>", "<span class=line>    total += <b>#</b> * scale</span>\n"),
    "nested 300 deep": ("<article>", "<div>" * 300 + f"<p>{_SENTENCE * 20}#</p>" + "</div>" * 300),
    "images": ("<article>", f"<p>{_SENTENCE}</p><figure><img src=/#.jpg></figure>"),
    "options": (f"<p>{_SENTENCE}<select>", "<option>#"),
    "markup characters": ("<article><p>", f"{_SENTENCE}$$ \\( \\[ * _ ` [ &lt; $a # "),
    "hiding rules": (f"<p>{_SENTENCE}", f"<style>.c#{{display:none}}</style><p class=c#>{_SENTENCE}</p>"),
}
PAST_A_LIMIT: dict[str, Callable[[], bytes]] = {
    "21 MB": lambda: b"<p>word " * 2_700_000,
    "200 MB of gzip": lambda: gzip.compress(b" " * 200_000_000, 1),
    "80,000 nested divs": lambda: b"<div>" * 80_000,
    "80,000 attributes": lambda: b"<p " + b" ".join(b"a%d" % n for n in range(80_000)) + b">",
    "4 million tags": lambda: b"<br>" * 4_000_000,
    "2,000 unclosed fonts": lambda: (
        b"<p>" + b"".join(b"<font id=%d>" % n for n in range(2000)) + b"<p>x" * 2000
    ),
    "5,000 huge spans": lambda: b"<table>" + b"<tr><td colspan=1000 rowspan=65534>x" * 5000,
}


def make_page(shape: str, size: int) -> bytes:
    opening, part = SHAPES[shape]
    return (opening + "".join(part.replace("#", str(n)) for n in range(size // len(part)))).encode()


def cost(shape: str, size: int) -> tuple[float, float]:
    """CPU seconds, and the megabytes that the page adds to the process's peak."""
    options = pagepith.Options(include=("body",))

    def extract_all(page: bytes) -> None:
        result = pagepith.extract(page, options=options)
        _ = result.content, result.markdown, result.html, result.chunks()

    extract_all(make_page(shape, 10_000))
    page = make_page(shape, size)
    peak, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    extract_all(page)
    return time.process_time() - started, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak) / 1024


def refusal(page: bytes) -> tuple[str | None, float]:
    started = time.process_time()
    try:
        pagepith.extract(page)
    except pagepith.PagepithError as error:
        return error.code, time.process_time() - started
    return None, time.process_time() - started


def main() -> int:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter).parse_args()
    passed = True
    print("| Page | 300 kB | 3 MB | Time grows | Memory grows |\n| --- | --- | --- | --- | --- |")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for shape in SHAPES:
            small, large = (pool.submit(cost, shape, USUAL_BYTES * n).result() for n in (1, 10))
            # Under a few megabytes, the peak tells more about the allocator than about the page.
            growth = large[0] / small[0], large[1] / max(small[1], 5)
            passed &= max(growth) <= MAX_GROWTH
            costs = " | ".join(f"{seconds:.2f} s, {memory:.0f} MB" for seconds, memory in (small, large))
            print(f"| {shape} | {costs} | {growth[0]:.1f}× | {growth[1]:.1f}× |", flush=True)
    print("\n| Page | Error | CPU |\n| --- | --- | --- |")
    pagepith.extract(_SENTENCE)
    for name, make in PAST_A_LIMIT.items():
        code, seconds = refusal(make())
        passed &= code is not None and seconds <= MAX_REFUSAL_SECONDS
        print(f"| {name} | {code} | {seconds:.2f} s |", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
