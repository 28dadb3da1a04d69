"""Copying a bundle from anywhere, so that only a complete and verified one appears at the destination."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from pagepith.errors import BundleError
from pagepith.scoring.bundle import MANIFEST, PLAIN_NAME, load_bundle


def listed_files(manifest: bytes) -> tuple[str, list[str]]:
    """A manifest's model version and file names, none of which leads out of the bundle's folder."""
    try:
        document = json.loads(manifest)
        version, names = str(document["model_version"]), list(document["files"].keys())
    except (ValueError, KeyError, TypeError, AttributeError):
        raise BundleError(f"{MANIFEST} is not a bundle's manifest") from None
    for name in names:
        if not PLAIN_NAME.fullmatch(name):
            raise BundleError(f"{MANIFEST} lists {name!r}, which is not a plain file name")
    return version, names


def fetch_bundle(read: Callable[[str], bytes], folder: Path, manifest_sha256: str | None = None) -> str:
    """Write the files that `read` gives by name to a new or empty folder. Returns the model version."""
    if folder.exists() and any(folder.iterdir()):
        raise BundleError(f"{folder} is not empty")
    manifest = read(MANIFEST)
    digest = hashlib.sha256(manifest).hexdigest()
    if manifest_sha256 and digest != manifest_sha256.lower():
        raise BundleError(f"the manifest's SHA-256 is {digest}, not {manifest_sha256}")
    version, names = listed_files(manifest)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        staged = Path(scratch, folder.name)
        staged.mkdir()
        (staged / MANIFEST).write_bytes(manifest)
        for name in names:
            (staged / name).write_bytes(read(name))
        load_bundle(staged)
        staged.replace(folder)
    return version
