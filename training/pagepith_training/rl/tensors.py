"""Safetensors files with a versioned JSON header, written atomically. Nothing is pickled."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from pagepith.errors import BundleError
from pagepith.files import write_atomically
from pagepith.policy.state import STATE_VERSION

FORMAT_VERSION = 1
Tensors = dict[str, Tensor]


def nest(prefix: str, tensors: Tensors) -> Tensors:
    return {f"{prefix}/{name}": tensor for name, tensor in tensors.items()}


def unnest(prefix: str, tensors: Tensors) -> Tensors:
    start = f"{prefix}/"
    return {name.removeprefix(start): tensor for name, tensor in tensors.items() if name.startswith(start)}


def save_tensors(path: Path, kind: str, tensors: Tensors, header: dict[str, Any]) -> None:
    header = {"kind": kind, "format_version": FORMAT_VERSION, "state_version": STATE_VERSION, **header}
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, save(on_cpu, {"pagepith": json.dumps(header)}))


def load_tensors(path: Path, kind: str) -> tuple[Tensors, dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            header = dict(json.loads((file.metadata() or {})["pagepith"]))
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, KeyError, ValueError, TypeError) as error:
        raise BundleError(f"{path} is not a readable {kind}: {error}") from error
    readable = {"kind": (kind,), "format_version": (FORMAT_VERSION,), "state_version": (1, STATE_VERSION)}
    for key, known in readable.items():
        if header.get(key) not in known:
            raise BundleError(f"{path} has {key} {header.get(key)!r}; this pagepith reads {known[-1]!r}")
    return tensors, header
