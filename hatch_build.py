"""Has the wheel, and an editable install, compile the Cython modules with pagepith_build."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).parent / "layers" / "core"))

from pagepith_build.compilers import PYTHON_TAG, host_compiler, requirements
from pagepith_build.extensions import build_extensions
from pagepith_build.package import place_binaries


class ExtensionsHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return requirements()

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        binaries = build_extensions(host_compiler())
        if version == "editable":
            place_binaries(binaries)
            return
        platform = self.build_config.builder.get_best_matching_tag().rpartition("-")[2]
        build_data["tag"] = f"{PYTHON_TAG}-abi3-{platform}"
        build_data["pure_python"] = False
        build_data["force_include"] |= {str(binary): place.as_posix() for place, binary in binaries.items()}
