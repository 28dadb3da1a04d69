"""Pages a second through one Extractor, with one thread and with two. It needs two idle cores."""

import statistics
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pagepith
from benchmarks.rival_worker import read_html
from pagepith.evaluation.corpus import read_corpus

_ROUNDS = 3


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    pages = [(read_html(str(page.path)), page.url) for page in read_corpus(parser.parse_args().data_dir)]
    extractor = pagepith.Extractor()

    def pages_a_second(threads: int) -> float:
        started = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda page: extractor.extract(*page).content, pages))
        return len(pages) / (time.perf_counter() - started)

    extractor.extract(*pages[0])
    rounds = [(pages_a_second(1), pages_a_second(2)) for _ in range(_ROUNDS)]
    one, two = map(statistics.median, zip(*rounds, strict=True))
    print(f"one thread: {one:.0f} pages a second; two: {two:.0f}, or {two / one:.2f} times as many")


if __name__ == "__main__":
    main()
