"""Every format shows the blocks of one selection, and no others."""

import re
from random import Random

import pytest

from pagepith import Extractor, Options
from pagepith.result import parts_of
from tests.pages import PROSE

MARKER = re.compile(r"mark\d+x")
WORDS = PROSE.lower().replace(".", "").replace(",", "").split()


class Writer:
    """Each block of text has a word of its own."""

    def __init__(self, seed):
        self.random, self.count = Random(seed), 0

    def text(self, most=30):
        self.count += 1
        return (
            " ".join([f"mark{self.count}x", *self.random.choices(WORDS, k=self.random.randint(0, most))])
            + "."
        )

    def part(self):
        return self.random.choice(
            [
                *[lambda: f"<p>{self.text()}</p>"] * 4,
                lambda: f"<h3>{self.text(4)}</h3><p>{self.text()}</p>",
                lambda: f"<ul><li>{self.text(6)}<li>{self.text(6)}</ul>",
                lambda: "<table><tr><th>{}<th>{}<tr><td>{}<td>{}</table>".format(*map(self.text, [2] * 4)),
                lambda: f"<blockquote>{self.text()}</blockquote>",
                lambda: f"<pre>{self.text(5)}</pre>",
            ]
        )()

    def parts(self, most):
        return "".join(self.part() for _ in range(self.random.randint(1, most)))

    def links(self, count):
        return "<ul>" + "".join(f"<li><a href=/{n}>{self.text(2)}</a>" for n in range(count)) + "</ul>"

    def posts(self):
        return "".join(
            f"<div class=post id=p{n}00><div class=who>"
            f"<a href=/u/{n}>member{'abcdefgh'[n]}</a><p>{self.text(2)}</div>"
            f"<div class=when>{n} March 2024</div>"
            f"<div class=said><p>{self.text()}</p>{self.parts(2)}</div>"
            f"<div class=below>{self.text(14)}</div></div>"
            for n in range(1, self.random.randint(4, 8))
        )

    def page(self, is_thread):
        body = (
            self.posts()
            if is_thread
            else f"<article>{self.parts(12)}</article><div id=comments>{self.posts()}</div>"
        )
        menu = self.links(self.random.choice([5, 160]))
        footer = f"<footer>{self.links(6)}</footer>"
        return f"<html lang=en><title>Crossing</title><nav>{menu}</nav><h1>Crossing</h1>{body}{footer}"


ASKED = [
    {},
    {"comments": True},
    {"include": ".who"},
    {"only": "#p100, #p200 .said, article"},
    {"recall": 0.9},
]


@pytest.fixture(scope="module")
def extractor():
    return Extractor()


@pytest.mark.parametrize("seed", range(40))
def test_all_formats_hold_the_kept_blocks(extractor, seed):
    is_thread, options = seed % 2 == 0, Options(**ASKED[seed // 2 % len(ASKED)])
    url = "https://boats.example/forum/threads/7" if is_thread else "https://boats.example/news/crossing"
    result = extractor.extract(Writer(seed).page(is_thread), url, options=options)
    page, selection = parts_of(result)

    def kept(lo=0, hi=None):
        return MARKER.findall(" ".join(b.text for b in page.blocks[lo:hi] if selection.keep[b.index]))

    record = result.to_record()
    chunked = (" ".join(chunk.text for chunk in each.chunks(5000)) for each in (result, record))
    for text in (result.content, result.markdown, result.html, result.tei, *chunked):
        assert MARKER.findall(text) == kept() != []
    bodies = [markers for post in selection.posts if (markers := kept(post.body.lo, post.body.hi))]
    assert bodies or not is_thread
    for form in ("text", "markdown"):
        assert [MARKER.findall(getattr(post, form)) for post in result.posts] == bodies
    assert all(post.text in result.content for post in result.posts)
