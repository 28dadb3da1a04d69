"""The pages that episodes are played on, and a file that holds many of them."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from pagepith.errors import DataError
from pagepith.select.scored import ScoredPage
from pagepith.select.selection import Floats, Mask
from pagepith.sites.evidence import SiteEvidence

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Target:
    """A page's reference text, shared out among its blocks."""

    tokens: Floats
    """How many tokens each block has."""
    matched: Floats
    """How many of them are in the reference."""
    reference_tokens: float

    def f1(self, keep: Mask) -> float:
        total = float(self.tokens @ keep) + self.reference_tokens
        return 2 * float(self.matched @ keep) / total if total else 1.0


@dataclass(frozen=True)
class EpisodePage:
    name: str
    site: str
    corpus: str
    scored: ScoredPage
    target: Target | None
    """None for an unlabelled page."""
    weight: float = 1.0
    memory: SiteEvidence | None = None
    """What the site's other pages say about this one."""


def save_pages(pages: Sequence[EpisodePage], path: Path) -> None:
    """Write one .npz file: each kind of array joined across the pages, and a JSON index to cut them apart."""
    columns: dict[str, list[np.ndarray]] = {}
    entries = []
    for page in pages:
        arrays = {field.name: getattr(page.scored, field.name) for field in fields(ScoredPage)}
        if page.target:
            arrays |= {"tokens": page.target.tokens, "matched": page.target.matched}
        if page.memory:
            arrays |= {"repeated": page.memory.repeated, "placed": page.memory.placed}
        for name, array in arrays.items():
            columns.setdefault(name, []).append(array)
        entries.append(
            {
                "identity": [page.name, page.site, page.corpus],
                "weight": float(page.weight),
                "reference_tokens": float(page.target.reference_tokens) if page.target else None,
                "memory": [page.memory.pages, page.memory.quality] if page.memory else None,
                "lengths": {name: len(array) for name, array in arrays.items()},
            }
        )
    index = json.dumps({"format_version": FORMAT_VERSION, "pages": entries}).encode()
    joined: dict[str, Any] = {name: np.concatenate(parts) for name, parts in columns.items()}
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        np.savez(file, index=np.frombuffer(index, np.uint8), **joined)
    partial.replace(path)


def load_pages(path: Path) -> list[EpisodePage]:
    try:
        with np.load(path, allow_pickle=False) as file:
            columns = dict(file)
        index = json.loads(columns.pop("index").tobytes())
        if (version := index["format_version"]) != FORMAT_VERSION:
            raise DataError(f"{path} has format version {version}; this pagepith reads {FORMAT_VERSION}")
        return _cut_apart(index["pages"], columns)
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise DataError(f"{path} is not a file of episode pages: {error}") from error


def _cut_apart(entries: list[dict[str, Any]], columns: dict[str, np.ndarray]) -> list[EpisodePage]:
    offsets = dict.fromkeys(columns, 0)
    pages = []
    for entry in entries:
        arrays = {}
        for column, length in entry["lengths"].items():
            arrays[column] = columns[column][offsets[column] : offsets[column] + length]
            offsets[column] += length
        target = None
        if entry["reference_tokens"] is not None:
            target = Target(arrays.pop("tokens"), arrays.pop("matched"), entry["reference_tokens"])
        memory = None
        if history := entry.get("memory"):
            memory = SiteEvidence(arrays.pop("repeated"), arrays.pop("placed"), *history)
        name, site, corpus = entry["identity"]
        pages.append(EpisodePage(name, site, corpus, ScoredPage(**arrays), target, entry["weight"], memory))
    return pages
