"""The files of a folder, and what each is. An archive's members are classified by the same rules."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pagepith.source.gunzip import GZIP_MAGIC, gunzip
from pagepith.source.saved import is_saved_page

Kind = Literal["page", "warc", "zip", "tar", "other", "link", "hidden", "resource"]
SKIPPED: dict[Kind, str] = {
    "other": "not_a_page",
    "link": "link",
    "hidden": "hidden",
    "resource": "saved_resource",
}
"""The kinds that are not read, with the reason that is given."""
SNIFFED_BYTES = 4096

_PAGE_SUFFIX = re.compile(r"\.(?:[msx]?html?|[mx]ht|webarchive)(?:\.gz)?\Z", re.IGNORECASE)
_SUFFIXES: dict[Kind, re.Pattern[str]] = {
    "page": _PAGE_SUFFIX,
    "warc": re.compile(r"\.warc(?:\.gz)?\Z", re.IGNORECASE),
    "zip": re.compile(r"\.(?:zip|wacz)\Z", re.IGNORECASE),
    "tar": re.compile(r"\.(?:tar(?:\.(?:gz|bz2|xz|zstd?))?|tgz|tbz2?|txz|tzst)\Z", re.IGNORECASE),
}
_STARTS_WITH_TAG = re.compile(rb"[^\w<]*+<")
_DOCUMENT_TAG = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
# Where "Save page, complete" puts a page's frames and pictures, in the browser's language.
_RESOURCES_SUFFIX = re.compile(
    r"(?:[_.]files|[-_](?:Dateien|filer)"
    r"|_(?:fichiers|archivos|arquivos|ficheiros|file|bestanden|pliki|soubory|tiedostot|dosyalar|elemei))\Z"
)


class Entry(NamedTuple):
    path: Path
    name: str
    kind: Kind
    alone: bool = False
    """The user named this file and not its folder, so it must give a page or a failure."""


def list_files(root: Path, leave_out: Path | None = None) -> Iterator[Entry]:
    """A folder's files under their relative names. A file by itself is never `other`."""
    if not root.is_dir():
        kind = _kind_of_file(root, alone=True) if root.is_file() else kind_by_name(root.name)
        yield Entry(root, printable(root.name), "page" if kind in (None, "other") else kind, alone=True)
        return
    waiting = [(root, False)]
    while waiting:
        folder, in_resources = waiting.pop()
        try:
            names = sorted(os.listdir(folder))  # noqa: PTH208
        except OSError:
            # The folder is passed on as a page, so that it is reported as a failure under its name.
            yield Entry(folder, printable(folder.relative_to(root).as_posix()), "page")
            continue
        inner, beside = [], set(names)
        for path in (folder / name for name in names):
            is_left_hidden = is_hidden(path.name) and Path(os.path.realpath(path)) != leave_out
            if kind := "hidden" if is_left_hidden else _kind_in_folder(path, in_resources):
                yield Entry(path, printable(path.relative_to(root).as_posix()), kind)
            elif path.resolve() != leave_out:
                inner.append((path, in_resources or holds_resources(path.name, beside.__contains__)))
        waiting += reversed(inner)


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def holds_resources(folder: str, exists: Callable[[str], bool]) -> bool:
    found = _RESOURCES_SUFFIX.search(folder, max(0, len(folder) - 16))
    return found is not None and any(
        exists(folder[: found.start()] + suffix) for suffix in (".html", ".htm", ".xhtml")
    )


def kind_by_name(name: str) -> Kind | None:
    return next((kind for kind, suffix in _SUFFIXES.items() if suffix.search(name)), None)


def kind_by_start(start: bytes, alone: bool = False) -> Kind:
    """Many formats are zips inside, so zip and tar are detected only in a file that the user named."""
    if start.startswith(GZIP_MAGIC):
        start = gunzip(start, SNIFFED_BYTES)[0]
    if start.startswith(b"WARC/"):
        return "warc"
    if alone and start.startswith(b"PK\3\4"):
        return "zip"
    if alone and start[257:263] in (b"ustar\0", b"ustar "):
        return "tar"
    text = start.replace(b"\0", b"")
    is_html = _STARTS_WITH_TAG.match(text) and _DOCUMENT_TAG.search(text)
    return "page" if is_html or is_saved_page(start) else "other"


def sidecar_name(page: str) -> str | None:
    """None unless the name is a page's."""
    name, found = _PAGE_SUFFIX.subn(".json", page)
    return name if found else None


def printable(name: str) -> str:
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _kind_in_folder(path: Path, in_resources: bool) -> Kind | None:
    """None for a folder to enter. A link to a folder is not followed: it could leave the tree, or loop."""
    try:
        if path.is_dir():
            return "link" if path.is_symlink() else None
        is_special = path.exists() and not path.is_file()
    except OSError:
        return "page"
    if in_resources:
        return "resource"
    return "other" if is_special else _kind_of_file(path)


def _kind_of_file(path: Path, alone: bool = False) -> Kind:
    if kind := kind_by_name(path.name):
        return kind
    try:
        with path.open("rb") as file:
            return kind_by_start(file.read(SNIFFED_BYTES), alone)
    except OSError:
        return "page"
