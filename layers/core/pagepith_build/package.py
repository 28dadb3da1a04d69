"""The package's folder: copying its source, and putting compiled modules into it."""

import filecmp
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "pagepith"
_BINARY_SUFFIXES = (".so", ".pyd", ".dylib", ".dll")


def is_compiled(name: str) -> bool:
    """Whether a file or folder was made for one machine, and so must not be copied with the source."""
    return name.endswith(("__pycache__", *_BINARY_SUFFIXES))


def copy_source(root: Path) -> None:
    shutil.rmtree(root / PACKAGE.name, ignore_errors=True)
    shutil.copytree(PACKAGE, root / PACKAGE.name, ignore=lambda _, names: list(filter(is_compiled, names)))


def place_binaries(binaries: Mapping[Path, Path], root: Path = ROOT) -> None:
    # A binary left from a renamed module, or built by other means, would be imported first.
    for path in list((root / PACKAGE.name).rglob("*")):
        if path.suffix in _BINARY_SUFFIXES and path.relative_to(root) not in binaries:
            path.unlink(missing_ok=True)
    for place, binary in binaries.items():
        path = root / place
        if not (path.exists() and filecmp.cmp(binary, path, shallow=False)):
            # Writing over a module would crash every process that has it loaded.
            partial = path.with_name(f"{path.name}.{os.getpid()}")
            shutil.copy(binary, partial)
            partial.replace(path)
