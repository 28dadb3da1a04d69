"""Writing a bundle."""

import json
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from pagepith.evaluation.corpus import CorpusPage
from pagepith.files import write_atomically
from pagepith.scoring.bundle import MANIFEST


def fingerprint(pages: Sequence[CorpusPage]) -> str:
    """Changes with any page, label or weight, and not with where the files lie."""
    digest = sha256()
    for page in pages:
        digest.update(page.path.read_bytes())
        labels = [page.url, page.text, page.page_type, page.wanted, page.unwanted, page.weight]
        digest.update(json.dumps(labels).encode())
    return digest.hexdigest()


def onnx_files(models: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{name}.onnx": model for name, model in models.items()}


def write_bundle(
    folder: Path,
    files: Mapping[str, bytes],
    needs: Mapping[str, Any],
    site_digests: Iterable[str],
    **details: Any,
) -> str:
    """Returns the model version, which follows from the files and the spec. The manifest is written last."""
    hashes = {name: sha256(data).hexdigest() for name, data in sorted(files.items())}
    identity = json.dumps(hashes) + (json.dumps(needs["spec"], sort_keys=True) if "spec" in needs else "")
    version = f"f{needs['feature_version']}-{sha256(identity.encode()).hexdigest()[:12]}"
    manifest = {
        **needs,
        "model_version": version,
        "files": hashes,
        **details,
        "site_digests": " ".join(sorted(set(site_digests))),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        write_atomically(folder / name, data)
    write_atomically(folder / MANIFEST, (json.dumps(manifest, indent=2) + "\n").encode())
    return version
