"""The training bucket. Each set in it is laid out as a corpus: `html/ID.html.gz`, `ground-truth/ID.json`."""

import gzip
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.documents import Document
from pagepith.corrections.label import Label, corpus_keys
from pagepith.errors import DataError
from pagepith.evaluation.corpus import CorpusPage, read_corpus
from pagepith.source.gunzip import GZIP_MAGIC
from pagepith.source.markup import read_markup

HOLDOUT_INDEX = "holdout.json"
MODEL_LABELLED = "model-labelled"
# A labelled page has been extracted already, so the stack's own, lower limit has been applied.
_UNPACKED_BYTES = 2**30


class Holdout(Document):
    """The gate's pages, and the sites that training therefore leaves out. Written once."""

    sites: list[str]
    pages: list[str]


@dataclass(frozen=True)
class TrainingData:
    bucket: Bucket

    def add_model_label(
        self,
        html: bytes,
        content_type: str | None,
        label: Label,
        note: Callable[[str], None] = lambda name: None,
    ) -> str:
        """Returns the name under which it is kept. `note` is given that name before anything is written."""
        # A corpus has nowhere to keep a content type, so the page is converted to UTF-8 here.
        page = read_markup(html, content_type, _UNPACKED_BYTES, []).utf8
        note(name := label.page_id(page))
        self._put(MODEL_LABELLED, name, page, label.to_corpus_json("language_model"))
        return name

    def remove_model_label(self, name: str) -> None:
        for key in corpus_keys(MODEL_LABELLED, name):
            self.bucket.delete(key)

    def add_to_corpus(self, page: CorpusPage) -> None:
        self._put_corpus_page(f"corpus/{page.corpus}", page.name, page)

    def holdout(self) -> Holdout | None:
        raw = self.bucket.read(HOLDOUT_INDEX)[0]
        return None if raw is None else Holdout.parse(raw)

    def freeze_holdout(self, pages: Sequence[CorpusPage]) -> Holdout:
        if self.holdout():
            raise DataError(
                f"the gate's pages are frozen; to start again, delete {self.bucket.address(HOLDOUT_INDEX)}"
            )
        names = [f"{page.corpus}-{page.name}" for page in pages]
        for name, page in zip(names, pages, strict=True):
            self._put_corpus_page("holdout", name, page)
        holdout = Holdout(sites=sorted({page.site for page in pages}), pages=names)
        self.bucket.replace(HOLDOUT_INDEX, holdout.to_bytes(), None)
        return holdout

    def download_holdout(self, folder: Path) -> list[CorpusPage]:
        holdout = self.holdout()
        if holdout is None:
            raise DataError("the gate has no pages: run `pagepith data push --holdout`")
        for number, name in enumerate(holdout.pages):
            for key, local in zip(corpus_keys("holdout", name), corpus_keys(".", str(number)), strict=True):
                self.bucket.download(key, folder / local)
        return read_corpus(folder)

    def _put_corpus_page(self, prefix: str, name: str, page: CorpusPage) -> None:
        label = Label.model_validate(page, from_attributes=True)
        # A site that was read from the file's name would be lost, so it is stored as a URL.
        label.url = label.url or f"https://{page.site}/{name}"
        self._put(prefix, name, page.path.read_bytes(), label.to_corpus_json("corpus"))

    def _put(self, prefix: str, name: str, html: bytes, label: bytes) -> None:
        html_key, label_key = corpus_keys(prefix, name)
        # The label first: a corpus is read by its pages, and one without a label would count as unlabelled.
        self.bucket.put(label_key, label)
        self.bucket.put(html_key, html if html.startswith(GZIP_MAGIC) else gzip.compress(html, mtime=0))
