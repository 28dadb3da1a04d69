"""A model bundle: a folder of ONNX files, and a manifest that vouches for them."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from pagepith.errors import BundleError
from pagepith.scoring.features import FEATURE_VERSION, check_columns
from pagepith.scoring.spec import Spec, first_spec

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
DEFAULT_BUNDLE = Path(__file__).parent.parent / "models" / "default"
EARLIER_DEFAULTS = ("f1-1152e1e37276", "f2-b5a82cfebb76")
"""The versions of the bundles that earlier releases shipped."""
REQUIRED_MODELS = ("page_type", "network", "trees", "quality")
PLAIN_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]*")
_OUT_OF_MEMORY = re.compile(r"bad.alloc|failed to allocate|out of memory", re.IGNORECASE)
_FALLBACK_PREFIX = "fallback_"


class Bundle:
    """Models by name. They are held in memory, so the folder may go away once it is loaded."""

    def __init__(self, models: Mapping[str, bytes | Callable[[], bytes]], version: str, spec: Spec) -> None:
        self.version, self.spec = version, spec
        self._names = frozenset(models)
        self._unopened = dict(models)
        self._sessions: dict[str, InferenceSession] = {}
        self._properties: dict[str, Mapping[str, str]] = {}
        self._lock = Lock()

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def session(self, name: str) -> InferenceSession:
        with self._lock:
            if name not in self._sessions:
                model = self._unopened[name]
                self._sessions[name] = _open_session(name, model() if callable(model) else model)
                del self._unopened[name]
            return self._sessions[name]

    def properties(self, name: str) -> Mapping[str, str]:
        if name not in self._properties:
            self._properties[name] = self.session(name).get_modelmeta().custom_metadata_map
        return self._properties[name]

    def run(self, name: str, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        return self.outputs(name, inputs)[0]

    def outputs(self, name: str, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        session = self.session(name)
        try:
            return session.run(None, inputs)
        except Exception as error:  # onnxruntime's errors share no base class
            _raise_if_out_of_memory(error)
            raise BundleError(f"{name}.onnx of bundle {self.version} does not run: {error}") from error


def load_bundle(path: str | Path) -> Bundle:
    manifest = read_manifest(path)
    # The package's own folder stays, so its files can wait until they are needed.
    files = {name: partial(_read_file, path, name, digest) for name, digest in manifest["files"].items()}
    read = {name: file if path == DEFAULT_BUNDLE else file() for name, file in files.items()}
    models = {name.removesuffix(".onnx"): file for name, file in read.items() if name.endswith(".onnx")}
    bundle = Bundle(models, manifest["model_version"], spec_of(manifest))
    # Many pages never need the fallback's models, so those are opened on first use.
    for name in models:
        if not name.startswith(_FALLBACK_PREFIX):
            bundle.session(name)
    return bundle


def spec_of(manifest: Mapping[str, Any]) -> Spec:
    if manifest["format_version"] == 1:
        return first_spec()
    spec = Spec.parse(manifest.get("spec"))
    check_columns(spec.columns)
    return spec


def read_files(path: str | Path) -> dict[str, bytes]:
    """Every file that the manifest lists, verified."""
    return {name: _read_file(path, name, digest) for name, digest in read_manifest(path)["files"].items()}


def _read_file(path: str | Path, name: str, digest: str) -> bytes:
    try:
        data = Path(path, name).read_bytes()
    except OSError as error:
        raise BundleError(f"cannot read {name} of the bundle in {path}: {error.strerror}") from error
    if hashlib.sha256(data).hexdigest() != digest:
        raise BundleError(f"{name} in {path} is damaged: its hash is not the one in the manifest")
    return data


def read_manifest(path: str | Path) -> dict[str, Any]:
    try:
        manifest = json.loads(Path(path, MANIFEST).read_bytes())
    except OSError as error:
        raise BundleError(
            f"{path} is not a model bundle: cannot read {MANIFEST} ({error.strerror})"
        ) from error
    except ValueError as error:
        raise BundleError(f"{MANIFEST} in {path} is not valid JSON: {error}") from error
    if not isinstance(manifest, dict):
        raise BundleError(f"{MANIFEST} in {path} must hold a JSON object")
    for key, newest in (("format_version", FORMAT_VERSION), ("feature_version", FEATURE_VERSION)):
        if manifest.get(key) not in range(1, newest + 1):
            raise BundleError(
                f"the bundle in {path} has {key.replace('_', ' ')} {manifest.get(key)!r}; "
                f"this pagepith reads up to {newest}"
            )
    files, version = manifest.get("files"), manifest.get("model_version")
    if not isinstance(files, dict) or not isinstance(version, str):
        raise BundleError(f"{MANIFEST} in {path} must give `files` and `model_version`")
    for name in (*files, version):
        if not PLAIN_NAME.fullmatch(name):
            raise BundleError(f"{MANIFEST} in {path} has {name!r}, which is not a plain name")
    if missing := [f"{name}.onnx" for name in REQUIRED_MODELS if f"{name}.onnx" not in files]:
        raise BundleError(f"the bundle in {path} lacks {', '.join(missing)}")
    return manifest


def _open_session(name: str, model: bytes) -> InferenceSession:
    # Read when onnxruntime is imported; nothing else stops it from reporting home.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Every page has another shape, and an arena would hold on to the largest one's memory.
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False
    options.log_severity_level = 4
    # The higher levels take longer to apply than they save on graphs this small.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no base class
        _raise_if_out_of_memory(error)
        raise BundleError(f"{name}.onnx is not a model that onnxruntime can load: {error}") from error


def _raise_if_out_of_memory(error: Exception) -> None:
    """onnxruntime reports it as it does a fault of the model's."""
    if isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(str(error)):
        raise MemoryError("there is not enough memory to run the models") from error
