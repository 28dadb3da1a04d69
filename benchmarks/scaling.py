"""Shows that time and memory grow linearly with a page's size, and how soon a page past a limit is refused.

    python benchmarks/scaling.py

Each page is extracted and rendered in every format in a fresh process. The exit status is 1 if ten times
the page costs more than twenty times as much, if a page under the limits takes more than 20 s or 1,000 MB,
or if a refusal takes more than a second of CPU.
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
MAX_SECONDS, MAX_MEGABYTES = 20, 1000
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
    "nesting after 1,900,000 tags": lambda: b"<br>" * 1_900_000 + b"<div>" * 20_000,
    "700,000 paragraphs": lambda: b"<p>a" * 700_000,
    "10 million attributes": lambda: b"<hr a b c d e f g h i j k l m n o p q r s t u v w x y z>" * 370_000,
    "400,000 different tags": lambda: b"".join(b"<x%d></x%d>" % (n, n) for n in range(400_000)),
}
# As much of one thing as the limits allow: what opens the page, the part that is repeated, and how often.
AT_A_LIMIT = {
    "a table of 100,000 rows": (
        "<table>",
        "<tr><td>#</td><td>Pier #</td><td>7.5</td><td>on time</td></tr>\n",
        100_000,
    ),
    "paragraphs of a letter": ("", "<p>a", 600_000),
    "paragraphs of prose": ("<article>", "<p>It is day # of the year.", 600_000),
    "pairs in wrappers": ("", "<div class=a#><p>a #<p>b</div>", 300_000),
    "items with links": ("<ul>", "<li><a href=#>a #</a>", 500_000),
    "one paragraph of italics": ("<p>", "<i>a #</i> ", 800_000),
    "one paragraph of words": ("<p>", "a b c d ", 2_600_000),
    "kept newlines": ("<p style=white-space:pre-line>", "a\n", 10_000_000),
    "line breaks": ("<p>", "a<br>", 1_200_000),
    "images": (f"<p>{_SENTENCE}", "<img src=#.png>", 900_000),
    "formulas": ("<p>", "<math><mi>a</mi></math> ", 490_000),
    "footnotes": ("", "<p>a<sup><a href=&num;n#>1</a></sup><p id=n#>b", 200_000),
    "meta tags": ("<p>a", "<meta name=a content=#>", 650_000),
    "JSON-LD": ("<p>a<script type=application/ld+json>[", '{"a":#},', 1_400_000),
    "products in JSON-LD": (
        "<p>a<script type=application/ld+json>[",
        '{"@type":"Product","name":"#"},',
        550_000,
    ),
    "headings": ("", "<h2>Part #</h2>", 600_000),
    "hidden tabs": ("", "<div class=tab hidden>a #</div>", 500_000),
    "9,000 deep": ("<div>" * 9000, f"<p>{_SENTENCE * 30}#", 7000),
    "long classes around every block": (f"<b class='{'ab-' * 80}'>" * 3, "<p>a #", 600_000),
    "huge spans": ("<table>", "<tr><td colspan=1000 rowspan=65534>x", 5000),
}


def repeated(opening: str, part: str, times: int) -> bytes:
    page = bytearray(opening.encode())
    for number in range(times):
        page += part.replace("#", str(number)).encode()
    return bytes(page)


def make_page(shape: str, size: int) -> bytes:
    opening, part = SHAPES[shape]
    return repeated(opening, part, size // len(part))


def whole_cost(shape: str) -> tuple[float, float, float]:
    """A page's megabytes; then the CPU seconds to its record with all of it kept, and the peak memory."""
    page = repeated(*AT_A_LIMIT[shape])
    started = time.process_time()
    pagepith.extract(page, options=pagepith.Options(include=("body",))).to_record().model_dump_json()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return len(page) / 1e6, time.process_time() - started, peak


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
            # Under a few megabytes, the peak depends mostly on the allocator.
            growth = large[0] / small[0], large[1] / max(small[1], 5)
            passed &= max(growth) <= MAX_GROWTH
            costs = " | ".join(f"{seconds:.2f} s, {memory:.0f} MB" for seconds, memory in (small, large))
            print(f"| {shape} | {costs} | {growth[0]:.1f}× | {growth[1]:.1f}× |", flush=True)
        print("\n| Page | Size | CPU | Peak |\n| --- | --- | --- | --- |")
        for shape in AT_A_LIMIT:
            size, seconds, peak = pool.submit(whole_cost, shape).result()
            passed &= seconds <= MAX_SECONDS and peak <= MAX_MEGABYTES
            print(f"| {shape} | {size:.1f} MB | {seconds:.1f} s | {peak:.0f} MB |", flush=True)
    print("\n| Page | Error | CPU |\n| --- | --- | --- |")
    pagepith.extract(_SENTENCE)
    for name, make in PAST_A_LIMIT.items():
        code, seconds = refusal(make())
        passed &= code is not None and seconds <= MAX_REFUSAL_SECONDS
        print(f"| {name} | {code} | {seconds:.2f} s |", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
