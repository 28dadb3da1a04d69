"""How far a commit's extraction has moved from the last release's: blocks, features, selections and output.

Both run on the same pages with their own shipped bundles. Each difference is written out to be read.
"""

import difflib
import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import tarfile
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from pagepith.evaluation.corpus import read_corpus
from pagepith.scoring.bundle import DEFAULT_BUNDLE, read_manifest, spec_of

ROOT = Path(__file__).parent.parent
RELEASE = "da1c9c1"
STAGES = ("error", "blocks", "features", "selection", "content", "markdown", "metadata")
GROUPS = ("in all", "threads", "other pages")
"""A page counts as a thread if the older commit says so."""
_TOLERANCE = 1e-3
_COLUMNS = spec_of(read_manifest(DEFAULT_BUNDLE)).columns
_COLUMN_NAMES = {
    "page_type.features": _COLUMNS.page_type.names,
    "network.blocks": _COLUMNS.network_blocks.names,
    "network.regions": _COLUMNS.network_regions.names,
    "trees.features": _COLUMNS.trees.names,
    "quality.features": _COLUMNS.quality.names,
}

Snapshot = dict[str, Any]


def library_of(commit: str | None, scratch: Path) -> Path:
    """A folder to import a commit's pagepith from. Without a commit, the working tree's."""
    if commit is None:
        return ROOT / "layers" / "core"
    source, library = Path(tempfile.mkdtemp(dir=scratch)), tempfile.mkdtemp(dir=scratch)
    with tarfile.open(
        fileobj=io.BytesIO(subprocess.check_output(["git", "archive", commit], cwd=ROOT))
    ) as tar:
        tar.extractall(source, filter="data")
    install = ["pip", "install", "--quiet", "--python", sys.executable, "--no-deps", "--target", library]
    subprocess.run([Path(sys.executable).with_name("uv"), *install, source], check=True)
    return Path(library)


def start(library: Path) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("snapshot.py"))]
    environment = os.environ | {"PYTHONPATH": str(library), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def snapshots(workers: list[subprocess.Popen[bytes]], request: list[str | None]) -> list[Snapshot]:
    for worker in workers:
        assert worker.stdin
        worker.stdin.write(f"{json.dumps(request)}\n".encode())
        worker.stdin.flush()
    return [pickle.load(worker.stdout) for worker in workers if worker.stdout]


def changed_columns(old: dict[str, np.ndarray], new: dict[str, np.ndarray]) -> Iterator[str]:
    for name in sorted(old.keys() | new.keys()):
        if name not in old or name not in new or old[name].shape != new[name].shape:
            yield f"{name}: its shape"
        elif (
            moved := ~np.isclose(old[name], new[name], _TOLERANCE * (old[name].dtype.kind == "f"), _TOLERANCE)
        ).any():
            columns = np.flatnonzero(np.atleast_2d(moved).any(axis=0)) if name in _COLUMN_NAMES else ()
            yield from [f"{name}: {_COLUMN_NAMES[name][column]}" for column in columns] or [name]


def differences(stage: str, old: Snapshot, new: Snapshot) -> list[str]:
    if stage not in old or stage not in new:
        return (
            [f"{old.get(stage)} -> {new.get(stage)}"] if stage == "error" and old.keys() != new.keys() else []
        )
    before, after = old[stage], new[stage]
    if stage == "features":
        return list(changed_columns(before, after))
    if before == after:
        return []
    if stage == "metadata":
        changed = (name for name in before if not _alike(before[name], after.get(name)))
        return [f"{name}: {before[name]!r} -> {after.get(name)!r}" for name in changed]
    if stage == "selection":
        before, after = (
            [t for t, kept in zip(s["blocks"], s[stage], strict=True) if kept] for s in (old, new)
        )
    elif stage != "blocks":
        before, after = before.splitlines(), after.splitlines()
    return list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:] or ["only in order or spacing"]


def _alike(old: object, new: object) -> bool:
    """Fields that only the newer commit has are ignored, at any depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(name in new and _alike(value, new[name]) for name, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new))
    if isinstance(old, float) and isinstance(new, float):
        return abs(old - new) < 0.01
    return old == new


def group_of(old: Snapshot) -> str:
    return "threads" if old.get("metadata", {}).get("page_type") == "forum" else "other pages"


def print_counts(changed: Counter[tuple[str, str]], sizes: Counter[str]) -> None:
    print(f"{'differs in':<10}", *(f"{f'{sizes[group]:,} {group}':>20}" for group in GROUPS))
    for stage in STAGES:
        cells = (f"{changed[stage, g]:,} ({changed[stage, g] / max(sizes[g], 1):.2%})" for g in GROUPS)
        print(f"{stage:<10}", *(f"{cell:>20}" for cell in cells))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--commit", help="default: the working tree")
    parser.add_argument("--against", default=RELEASE, metavar="COMMIT", help=f"default: {RELEASE}")
    parser.add_argument("--model", help="a bundle's folder, or `baseline`, for both to use")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth page")
    parser.add_argument("--output-dir", type=Path, default=ROOT / ".cache" / "drift")
    args = parser.parse_args()
    pages = read_corpus(args.data_dir)[:: args.every]
    for stage in STAGES:
        shutil.rmtree(args.output_dir / stage, ignore_errors=True)
    changed, sizes, columns = Counter[tuple[str, str]](), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as running:
        libraries = (library_of(commit, Path(scratch)) for commit in (args.against, args.commit))
        workers = [running.enter_context(start(library)) for library in libraries]
        for page in tqdm(pages, "Comparing", unit="page", disable=None):
            old, new = snapshots(workers, [str(page.path), page.url, args.model])
            groups = "in all", group_of(old)
            sizes.update(groups)
            for stage in STAGES:
                if lines := differences(stage, old, new):
                    changed.update((stage, group) for group in groups)
                    columns.update(lines if stage == "features" else ())
                    (args.output_dir / stage).mkdir(parents=True, exist_ok=True)
                    report = args.output_dir / stage / f"{page.corpus}-{page.name}.txt"
                    report.write_text("\n".join(lines) + "\n", encoding="utf-8")
    print_counts(changed, sizes)
    for column, count in columns.most_common(20):
        print(f"  {count:>5}  {column}")
    print(f"The differences are in {args.output_dir}")


if __name__ == "__main__":
    main()
