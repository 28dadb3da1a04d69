"""The pages of the retraining scenario, and its two kinds of wrong label.

The base corpus is given a fault on purpose, so that a few dozen corrections make a clearly better model.
"""

import random
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pagepith
from pagepith.corrections.label import Label
from pagepith.corrections.wanted import check_text_is_on_page
from pagepith.errors import DataError, InputError
from pagepith.evaluation.corpus import CorpusPage, read_corpus
from pagepith.result import parts_of
from pagepith.source.encoding import to_utf8
from pagepith.source.unpack import unpack

MIN_PAGES = 30
MAX_BLOCKS = 400
MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class StoryPage:
    source: CorpusPage
    html: str
    blocks: list[str]

    def right(self) -> str:
        return self.source.text or ""

    def cut_short(self) -> str:
        return self.right()[: len(self.right()) // 5]

    def scrambled(self) -> str:
        """The page's blocks, each labelled as content at random."""
        coin = random.Random(self.source.name)
        return "\n".join(block for block in self.blocks if coin.random() < 0.5) or self.blocks[0]


def choose_pages(data: Path, count: int) -> list[StoryPage]:
    """Small pages, one from each site."""
    corpus = read_corpus(data)
    random.Random(0).shuffle(corpus)
    chosen: dict[str, StoryPage] = {}
    for source in corpus:
        if len(chosen) < count and source.text and source.url and source.site not in chosen:
            try:
                html = to_utf8(unpack(source.path.read_bytes(), MAX_BYTES, []), None, []).decode()
                result = pagepith.extract(html, source.url)
                check_text_is_on_page(source.text, parts_of(result)[0])
            except (InputError, DataError):
                continue
            if len(blocks := parts_of(result)[0].blocks) <= MAX_BLOCKS:
                chosen[source.site] = StoryPage(source, html, [block.text for block in blocks])
    if len(chosen) < MIN_PAGES:
        raise DataError(
            f"{data} has usable pages with a text and a URL from {len(chosen)} sites; {MIN_PAGES} are needed"
        )
    return list(chosen.values())


def write_corpus(pages: list[StoryPage], label: Callable[[StoryPage], str], folder: Path) -> Path:
    folder.mkdir()
    for number, page in enumerate(pages):
        shutil.copyfile(page.source.path, folder / f"{number}.html")
        truth = Label(url=page.source.url, text=label(page), page_type=page.source.page_type)
        (folder / f"{number}.json").write_bytes(truth.to_corpus_json("corpus"))
    return folder
