"""Sends mutated pages through the compiled core. `make fuzz` runs it under AddressSanitizer.

A seed always gives the same pages. A crash leaves the page that caused it in .cache/fuzz/page.html.
"""

import random
import re
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

import numpy as np

import pagepith
from infra.templates import ROOT
from pagepith.errors import InputError
from pagepith.options import DEFAULT_MAX_BYTES
from pagepith.page.model import Page
from pagepith.result import parts_of
from pagepith.scoring.layout import read_layout
from pagepith.source.unpack import unpack

_OWN_PAGES = (ROOT / "samples", ROOT / "tests")
_PAGE_IN_HAND = ROOT / ".cache" / "fuzz" / "page.html"
_MAX_BYTES = 60_000
_MOST_MUTATIONS = 30
_MARKUP = (
    *(
        "<{}>",
        "</{}>",
        "<{}/>",
        "<{} {}>",
        "<{} {}='{}'>",
        "<p class='{} {}'>",
        "<span class={}>",
        "<div id={}>",
    ),
    *("<div style='{}:{}'>", "<a href=#{}>{}</a>", "<img {}='{}'>", "<td {}=3>", "{}", " {} ", "<!--{}-->"),
    *("<style>.{}{{display:none}}</style>", "<template id=B:1></template>", "<div hidden id=S:1>"),
    *(
        "<template shadowrootmode>",
        "<sup>1</sup>",
        "<br><br>",
        "\n",
        "&#xD800;",
        "連\n絡",
        "\u200b",
        "😀",
        "$$\\{}$$",
    ),
)


def core_words() -> list[str]:
    """Every word in the core's string literals: the tags, attributes, classes and values that it acts on."""
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "layers" / "core").rglob("*.pxi"))
    literals = (literal for source in sources for literal in re.findall(r'(?<!")"([^"\n]+)"(?!")', source))
    return sorted({word for literal in literals for word in literal.split()})


def mutated(page: bytes, others: list[bytes], words: list[str], rng: random.Random) -> bytes:
    for _ in range(rng.randint(1, _MOST_MUTATIONS)):
        start = rng.randint(0, len(page))
        if rng.random() < 0.7:
            start = max(page.find(b"<", start), 0)
        end, other = start, rng.choice(others)
        match rng.randrange(8):
            case 0:
                end, inserted = start + int(rng.expovariate(0.02)), b""
            case 1:
                end, inserted = start + 1, rng.randbytes(1)
            case 2:
                inserted = page[start : start + rng.randint(1, 80)] * rng.choice((1, 3, 40))
            case 3:
                inserted = other[rng.randint(0, len(other)) :][: rng.randint(1, 2000)]
            case _:
                inserted = rng.choice(_MARKUP).format(*rng.choices(words, k=3)).encode()
        page = page[:start] + inserted + page[end:]
    return page[: rng.randint(0, len(page)) if rng.random() < 0.1 else _MAX_BYTES]


def check_table(page: Page) -> None:
    containers = list(page.containers)
    assert (containers[0].lo, containers[0].hi) == (0, len(page.blocks))
    for container in containers[1:]:
        parent = containers[container.parent]
        assert parent.index < container.index and parent.lo <= container.lo <= container.hi <= parent.hi
    for block in page.blocks:
        assert (
            block.text.strip()
            and containers[block.container].lo <= block.index < containers[block.container].hi
        )


def exercise(html: bytes, rng: random.Random) -> None:
    options = pagepith.Options(
        exclude=rng.choice([(), (), ("p:nth-child(2)", "[id]")]),
        include=rng.choice([(), (), ("a", "figure")]),
    )
    model = rng.choice([None, "baseline"])
    result = pagepith.extract(html, "https://site.example/a/b", options=options, model=model)
    page, selection = parts_of(result)
    check_table(page)
    assert np.isfinite(selection.scores).all() and 0 <= result.quality_score <= 1
    share = rng.choice([0.5, 1])
    keep = np.array([rng.random() < share for _ in selection.keep], bool)
    for each in (result, pagepith.Result(page, selection.keeping(keep), options, None)):
        each.to_record().model_dump_json()
        assert "<script" not in each.html and all(chunk.text for chunk in each.chunks(300))
    if keep.any():
        cropped = Page(page.url, page.table.cropped(keep), page.head, ())
        check_table(cropped)
        read_layout(cropped)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, help="a folder of more pages to start from")
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    folders = [*_OWN_PAGES, *filter(None, [args.pages])]
    paths = sorted(path for folder in folders for path in folder.rglob("*.html*") if path.is_file())
    pages = [unpack(path.read_bytes(), DEFAULT_MAX_BYTES, []) for path in paths]
    pages = [
        page[max(page.find(b"<body"), 0) if len(page) > _MAX_BYTES else 0 :][:_MAX_BYTES] for page in pages
    ]
    rng, words, outcomes = random.Random(args.seed), core_words(), Counter[str]()
    _PAGE_IN_HAND.parent.mkdir(parents=True, exist_ok=True)
    for _ in range(args.count):
        html = mutated(rng.choice(pages), pages, words, rng)
        _PAGE_IN_HAND.write_bytes(html)
        try:
            exercise(html, rng)
            outcomes["extracted"] += 1
        except InputError as error:
            outcomes[error.code] += 1
    print(f"{args.count:,} mutated pages, no fault: {dict(outcomes)}")


if __name__ == "__main__":
    main()
