"""Prints the folder of NVIDIA's forward-compatibility libraries, if the instance's driver needs them."""

import re
from pathlib import Path

_VERSION = re.compile(r"\d{3,}(?:\.\d+)+")


def needs_compatibility(driver_file: Path, libraries: Path) -> bool:
    """Whether the driver is older than the libraries. Under a newer driver, they stop CUDA from starting."""
    driver = _version(driver_file.read_text()) if driver_file.exists() else ()
    bundled = max((_version(path.name) for path in libraries.glob("libcuda.so.*")), default=())
    return bool(driver) and driver < bundled


def _version(text: str) -> tuple[int, ...]:
    found = _VERSION.search(text)
    return tuple(map(int, found[0].split("."))) if found else ()


if __name__ == "__main__":
    if needs_compatibility(Path("/proc/driver/nvidia/version"), folder := Path("/usr/local/cuda/compat")):
        print(folder)
