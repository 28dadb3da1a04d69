"""Shows that time and memory grow linearly with a page's size, and how soon a page past a limit is refused.

    python benchmarks/scaling.py

Each page is extracted in a fresh process, and then each format and field is timed. The exit status is 1 if
ten times the page costs more than twenty times as much, or thirty in one step; if a page under the limits
takes more than 20 s or 1,000 MB; or if a refusal takes more than a second of CPU.
"""

import argparse
import gzip
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from operator import attrgetter

import pagepith
from pagepith.options import PageType

USUAL_BYTES = 300_000
# A quadratic cost grows a hundred times. A garbage collection can double one step's time.
MAX_GROWTH, MAX_STEP_GROWTH = 20, 30
# Below these, a figure depends mostly on the clock, the caches or the allocator.
LEAST_SECONDS, LEAST_MEGABYTES = 0.005, 5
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
# Pages with fields: the type, what opens the page, the part that is repeated, and how often at the least.
# Products and items are not sought on a page of over 20,000 blocks.
WITH_FIELDS: dict[str, tuple[PageType, str, str, int]] = {
    "posts": (
        "forum",
        "<h1>Ferry times</h1>",
        "<div class=post id=post#><div class=head><a class=author href=/u/#>rider#</a> "
        f"<time>3 May 2024</time></div><div class=body><p>{_SENTENCE * 2}#</p>"
        "<p>I took it on day #.</p></div></div>",
        800,
    ),
    "comments": (
        "article",
        f"<h1>Ferry times</h1><article><p>{_SENTENCE * 30}</article><div id=comments>",
        "<div class=comment><div class=meta><b class=author>Rider #</b> <time>3 May 2024</time></div>"
        f"<div class=text><p>{_SENTENCE}#</p></div></div>",
        800,
    ),
    "items": (
        "collection",
        "<h1>Tickets</h1><main>",
        "<div class=card><img src=/#.jpg><h3><a href=/ticket/#>Ticket #</a></h3><p>$#.50</p></div>",
        900,
    ),
    "product": (
        "product",
        f"<h1>Season ticket</h1><p class=price>$95.00</p><button>Add to cart</button><p>{_SENTENCE}<table>",
        "<tr><th>Stop #<td>Pier #, 7 minutes, $#.20 extra",
        900,
    ),
}
READINGS: dict[str, Callable[[pagepith.Result], object]] = {
    "text": attrgetter("content"),
    "metadata": attrgetter("title", "authors", "date", "language", "tags"),
    "posts": attrgetter("posts"),
    "product": attrgetter("product"),
    "items": attrgetter("items"),
    "Markdown": attrgetter("markdown"),
    "HTML": attrgetter("html"),
    "TEI": attrgetter("tei"),
    "chunks": pagepith.Result.chunks,
    "record": lambda result: result.to_record().model_dump_json(),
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


def make_page(shape: str, scale: float) -> tuple[bytes, pagepith.Options]:
    if shape in WITH_FIELDS:
        page_type, opening, part, times = WITH_FIELDS[shape]
        options = pagepith.Options(page_type=page_type, comments=shape == "comments")
    else:
        opening, part = SHAPES[shape]
        times, options = USUAL_BYTES // len(part), pagepith.Options(include=("body",))
    return repeated(opening, part, max(int(scale * times), 1)), options


def whole_cost(shape: str) -> tuple[float, float, float]:
    """A page's megabytes; then the CPU seconds to its record with all of it kept, and the peak memory."""
    page = repeated(*AT_A_LIMIT[shape])
    started = time.process_time()
    pagepith.extract(page, options=pagepith.Options(include=("body",))).to_record().model_dump_json()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return len(page) / 1e6, time.process_time() - started, peak


def read_all(page: bytes, options: pagepith.Options) -> tuple[pagepith.Result, dict[str, float]]:
    """The CPU seconds of each step. Work that two of them share counts for the first."""
    started = time.process_time()
    result = pagepith.extract(page, options=options)
    seconds = {"extract": time.process_time() - started}
    for name, read in READINGS.items():
        started = time.process_time()
        read(result)
        seconds[name] = time.process_time() - started
    return result, seconds


def cost(shape: str, scale: int) -> tuple[dict[str, float], float]:
    """The CPU seconds of each step, and the megabytes that the page adds to the process's peak."""
    read_all(*make_page(shape, 0.03))
    page, options = make_page(shape, scale)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    result, seconds = read_all(page, options)
    if shape in WITH_FIELDS and not getattr(result, "posts" if shape == "comments" else shape):
        raise RuntimeError(f"the page of {shape} gives none, so it measures nothing")
    return seconds, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak) / 1024


def check_growth(pool: ProcessPoolExecutor) -> bool:
    passed, steps = True, ("extract", *READINGS)
    print("How many times the cost grows with ten times the page. A quick step is left blank.\n")
    print(f"| Page | Small | Large | Time | Memory | {' | '.join(steps)} |\n{'| --- ' * (5 + len(steps))}|")
    for shape in (*SHAPES, *WITH_FIELDS):
        (small, small_memory), (large, large_memory) = (pool.submit(cost, shape, n).result() for n in (1, 10))
        growth = [
            sum(large.values()) / sum(small.values()),
            large_memory / max(small_memory, LEAST_MEGABYTES),
        ]
        of_steps = [large[step] / max(small[step], LEAST_SECONDS) for step in steps]
        passed &= max(growth) <= MAX_GROWTH and max(of_steps) <= MAX_STEP_GROWTH
        costs = (
            f"{sum(seconds.values()):.2f} s, {memory:.0f} MB"
            for seconds, memory in ((small, small_memory), (large, large_memory))
        )
        cells = (f"{times:.1f}×" if times >= 1 else "" for times in growth + of_steps)
        print(f"| {' | '.join((shape, *costs, *cells))} |", flush=True)
    return passed


def check_limits(pool: ProcessPoolExecutor) -> bool:
    passed = True
    print("\n| Page | Size | CPU | Peak |\n| --- | --- | --- | --- |")
    for shape in AT_A_LIMIT:
        size, seconds, peak = pool.submit(whole_cost, shape).result()
        passed &= seconds <= MAX_SECONDS and peak <= MAX_MEGABYTES
        print(f"| {shape} | {size:.1f} MB | {seconds:.1f} s | {peak:.0f} MB |", flush=True)
    return passed


def refusal(page: bytes) -> tuple[str | None, float]:
    started = time.process_time()
    try:
        pagepith.extract(page)
    except pagepith.PagepithError as error:
        return error.code, time.process_time() - started
    return None, time.process_time() - started


def check_refusals() -> bool:
    passed = True
    print("\n| Page | Error | CPU |\n| --- | --- | --- |")
    pagepith.extract(_SENTENCE)
    for name, make in PAST_A_LIMIT.items():
        code, seconds = refusal(make())
        passed &= code is not None and seconds <= MAX_REFUSAL_SECONDS
        print(f"| {name} | {code} | {seconds:.2f} s |", flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--growth-only", action="store_true", help="leave out the pages at and past the limits"
    )
    growth_only = parser.parse_args().growth_only
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        passed = [check_growth(pool)]
        if not growth_only:
            passed += [check_limits(pool), check_refusals()]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
