"""Folders of pages, with or without labels.

Two layouts are read: `html/ID.html[.gz]` with `ground-truth/ID.json`, and a flat folder of HTML files,
each with an optional JSON of the same name. A folder of such folders is several corpora.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pagepith.errors import DataError
from pagepith.fields.model import Product
from pagepith.options import PAGE_TYPES, PageType

_HTML_SUFFIX = re.compile(r"\.(?:x?html?)(?:\.gz)?$", re.IGNORECASE)
_ARCHIVED = re.compile(r"^https?://web\.archive\.org/web/[^/]+/(?=https?://)")
_HOST_IN_NAME = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}")
_TYPE_ALIASES = {"category": "collection"}
# Figures published for these benchmarks take any run of letters for one word.
_OWN_MEASURE = ("wcxb", "news")


class LabelledPost(NamedTuple):
    text: str
    user: str | None


@dataclass(frozen=True)
class CorpusPage:
    name: str
    corpus: str
    path: Path
    url: str | None = None
    text: str | None = None
    """The reference. Empty means that the page has no content; None, that it is not labelled."""
    title: str | None = None
    author: str | None = None
    date: str | None = None
    page_type: PageType | None = None
    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    """Passages that must, and must not, appear."""
    language: str | None = None
    weight: float = 1.0
    parts: tuple[str, ...] = ()
    """How each heading, code block, definition and paragraph begins: a whole result has them all."""
    stands_alone: bool = False
    """Counts as a site of its own, so that training on one site can hold pages out."""
    product: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each labelled field, with the values that count as right."""
    posts: tuple[LabelledPost, ...] = ()

    @property
    def labelled(self) -> bool:
        return self.text is not None or bool(self.wanted or self.unwanted)

    @property
    def split_han(self) -> bool:
        """Whether each Han, Kana or Thai character is a word."""
        return self.corpus not in _OWN_MEASURE

    @property
    def site(self) -> str:
        """The URL's host without `www.`; failing that, a host in the file's name, or its first part."""
        if self.stands_alone:
            return f"{self.corpus}/{self.name}"
        try:
            host = urlsplit(_ARCHIVED.sub("", self.url or "")).hostname
        except ValueError:
            host = None
        if not host:
            named = _HOST_IN_NAME.match(self.name.lower())
            host = named.group() if named else re.split(r"[_-]", self.name.lower())[0]
        return host.removeprefix("www.")


def read_corpora(directories: Iterable[str | Path]) -> list[CorpusPage]:
    return [page for directory in directories for page in read_corpus(directory)]


def read_corpus(directory: str | Path) -> list[CorpusPage]:
    root = Path(directory)
    if not root.is_dir():
        raise DataError(f"{root} is not a folder")
    pages = _read_folder(root) or [
        page for child in sorted(root.iterdir()) if child.is_dir() for page in _read_folder(child)
    ]
    if not pages:
        raise DataError(f"{root} holds no HTML files, in itself, in html/ or in the folders below it")
    return pages


def _read_folder(root: Path) -> list[CorpusPage]:
    split = (root / "html").is_dir()
    html_folder, label_folder = (root / "html", root / "ground-truth") if split else (root, root)
    pages = []
    for path in sorted(html_folder.iterdir()):
        name = _HTML_SUFFIX.sub("", path.name)
        if name != path.name and not name.startswith(".") and path.is_file():
            labels = label_folder / f"{name}.json"
            fields = _read_labels(labels) if labels.is_file() else {}
            pages.append(CorpusPage(name, root.resolve().name, path, **fields))
    return pages


def _read_labels(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_bytes())
    except ValueError as error:
        raise DataError(f"{path} is not valid JSON: {error}") from error
    truth = document.get("ground_truth", document) if isinstance(document, dict) else None
    if not isinstance(truth, dict):
        raise DataError(f"{path} must hold a JSON object of labels")

    def text(*keys: str) -> str | None:
        value = next((source[key] for source in (truth, document) for key in keys if key in source), None)
        if isinstance(value, list) and all(isinstance(part, str) for part in value):
            return ", ".join(value)
        if value is not None and not isinstance(value, str):
            raise DataError(f"{path}: {keys[0]} must be text, not {type(value).__name__}")
        return value

    def passages(key: str) -> tuple[str, ...]:
        value = truth.get(key) or []
        if not isinstance(value, list) or not all(isinstance(part, str) for part in value):
            raise DataError(f"{path}: {key} must be a list of passages")
        return tuple(part for part in value if part.strip())

    parts = truth.get("parts") or []
    if not isinstance(parts, list) or not all(isinstance(part, list) and len(part) == 2 for part in parts):
        raise DataError(f"{path}: parts must be a list of pairs: a tag, and the start of its text")

    return {
        "parts": tuple(str(start) for _, start in parts),
        "url": text("url") or None,
        "text": (text("main_content") or "") if "main_content" in truth else text("text"),
        "title": text("title"),
        "author": text("author"),
        "date": text("pubDate", "publish_date"),
        "page_type": _page_type(path, document),
        "language": text("language"),
        "wanted": passages("with"),
        "unwanted": passages("without"),
        **_field_labels(path, truth),
    }


def _field_labels(path: Path, truth: dict[str, Any]) -> dict[str, Any]:
    product, posts = truth.get("product") or {}, truth.get("posts") or []
    if not isinstance(product, dict) or not product.keys() <= Product.__dataclass_fields__.keys():
        raise DataError(f"{path}: product must map the names of a product's fields to their right values")
    if not isinstance(posts, list) or not all(isinstance(post, dict) and "text" in post for post in posts):
        raise DataError(f"{path}: posts must be a list of objects, each with a text")
    listed = {name: given if isinstance(given, list) else [given] for name, given in product.items()}
    return {
        "product": tuple(
            (name, tuple(str(v) for v in given if v is not None)) for name, given in listed.items()
        ),
        "posts": tuple(
            LabelledPost(str(post["text"]), post.get("user") or post.get("author")) for post in posts
        ),
    }


def _page_type(path: Path, document: dict[str, Any]) -> str | None:
    internal = document.get("_internal")
    named = (internal if isinstance(internal, dict) else document).get("page_type")
    if isinstance(named, dict):
        named = named.get("primary")
    if named is None:
        return None
    named = _TYPE_ALIASES.get(str(named), str(named))
    if named not in PAGE_TYPES:
        raise DataError(f"{path}: page type {named!r} is not one of {', '.join(PAGE_TYPES)}")
    return named
