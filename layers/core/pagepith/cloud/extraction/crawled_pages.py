"""A crawl's pages in a stack's pages bucket."""

from dataclasses import dataclass
from hashlib import sha256

from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.extraction.results import ResultStore
from pagepith.cloud.extraction.sources import open_source

_PREFIX, _LONGEST_PATH = "crawl/", 900


@dataclass(frozen=True)
class CrawledPages:
    pages: Bucket
    results: ResultStore

    @property
    def name(self) -> str:
        return self.pages.name

    def put(self, path: str, body: bytes, content_type: str, url: str) -> None:
        is_plain = content_type.isascii() and content_type.isprintable()
        self.pages.put(
            _key(path), body, ContentType=content_type if is_plain else "text/html", Metadata={"url": url}
        )

    def delete(self, path: str) -> None:
        """The page and its result. Unlike `pagepith delete`, it leaves a person's corrections."""
        pointer = Pointer(bucket=self.pages.name, key=_key(path))
        page = open_source(pointer, with_body=False)
        self.results.bury(pointer, page.source.revision if page else None)
        self.pages.delete(pointer.key)
        self.results.remove(pointer)


def _key(path: str) -> str:
    if len(path) > _LONGEST_PATH:
        path = f"{path[: _LONGEST_PATH - 64]}@{sha256(path.encode()).hexdigest()}"
    return _PREFIX + path
