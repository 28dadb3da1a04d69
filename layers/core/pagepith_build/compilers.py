"""The C compiler for each kind of build: this machine's, zig for Lambda, and one with sanitizers."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

# Exact, so that every route compiles the C that was tested.
CYTHON, ZIG = "cython==3.3.2", "ziglang==0.16.0"
# Python promises the stable ABI only from the version whose headers were used.
PYTHON_TAG = f"cp3{sys.version_info.minor}"

_FLAGS = (
    "-shared",
    "-DPy_LIMITED_API=0x030B0000",
    *("-include", "pagepith_build/stable_abi.h"),
    # Features must come out alike on every processor.
    "-ffp-contract=off",
    "-fsigned-char",
    # The walk reads lexbor's structs through declarations of its own.
    "-fno-strict-aliasing",
    # A call outside the limited API would otherwise fail only on import.
    "-Werror=implicit-function-declaration",
)
_OPTIMISED = ("-O2", "-g0", "-fwrapv", "-DNDEBUG")
_SANITIZED = (
    "-O1",
    "-g",
    "-fno-omit-frame-pointer",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    # Cython can generate C with undefined behaviour, which shows only as a compiler warning.
    "-Werror",
)
_ZIG = (sys.executable, "-m", "ziglang", "cc")


class BuildError(Exception):
    pass


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    flags: tuple[str, ...]
    suffix: str = ".abi3.so"

    def identity(self) -> str:
        """What decides the output, without where a temporary environment happens to keep the compiler."""
        version = run([*self.command, "--version"]).splitlines()[:2]
        options = [word for word in self.command if word.startswith("-")]
        return repr((version, options, self.flags, sysconfig.get_platform(), sys.version))

    def compile(self, source: Path, output: Path, includes: list[Path]) -> None:
        run([*self.command, str(source), *self.flags, *(f"-I{path}" for path in includes), "-o", str(output)])


def run(command: list[str], folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise BuildError(f"{shlex.join(command)} failed:\n{done.stdout}{done.stderr}")
    print(done.stderr, end="", file=sys.stderr)
    return done.stdout


def requirements(*, for_lambda: bool = False) -> list[str]:
    """zig unpacks to 400 MB, so it is required only for Lambda, or with no other compiler."""
    return [CYTHON, ZIG] if for_lambda or _installed_compiler() is None else [CYTHON]


def host_compiler(*, sanitized: bool = False) -> Compiler:
    command = _installed_compiler()
    if sanitized and command is None:
        raise BuildError("a build with sanitizers needs gcc or clang")
    chosen = shlex.split(f"{os.environ.get('CFLAGS', '')} {os.environ.get('LDFLAGS', '')}")
    flags = (*_FLAGS, *(_SANITIZED if sanitized else _OPTIMISED), f"-I{_python_headers()}", *chosen)
    # By default zig targets this machine's processor, and the wheel would crash on an older one.
    compiler = Compiler(command or (*_zig(), "-mcpu=baseline"), flags)
    if sys.platform == "win32":
        return replace(
            compiler, flags=(*flags, f"-L{Path(sys.base_prefix, 'libs')}", "-lpython3"), suffix=".pyd"
        )
    linking = ("-undefined", "dynamic_lookup") if sys.platform == "darwin" else ("-fPIC", "-lm")
    return replace(compiler, flags=(*flags, *linking))


def lambda_compiler(work: Path) -> Compiler:
    """Always zig, since even a Linux host's C library may be newer than Lambda's."""
    # Python's headers are the same on every system but for pyconfig.h, which they find beside themselves.
    headers = work / "linux-headers"
    shutil.rmtree(headers, ignore_errors=True)
    shutil.copytree(_python_headers(), headers, copy_function=shutil.copyfile)
    shutil.copyfile(Path(__file__).with_name("linux_pyconfig.h"), headers / "pyconfig.h")
    target = ("-target", "x86_64-linux-gnu.2.28", "-s", "-fPIC", "-lm")
    return Compiler(_zig(), (*_FLAGS, *_OPTIMISED, *target, f"-I{headers}"))


def _installed_compiler() -> tuple[str, ...] | None:
    if chosen := os.environ.get("CC"):
        if not _works(command := tuple(shlex.split(chosen))):
            raise BuildError(f"CC is {chosen!r}, which is no working C compiler; unset it to have one found")
        return command
    names = () if sys.platform == "win32" else ("cc", "gcc", "clang")
    return next(((name,) for name in names if _works((name,))), None)


def _works(command: tuple[str, ...]) -> bool:
    """macOS has a `cc` that only offers to install one, and Debian can have gcc without a C library."""
    try:
        tried = subprocess.run(
            [*command, "-E", "-x", "c", "-"], input=b"#include <stdlib.h>\n", capture_output=True
        )
    except OSError:
        return False
    return tried.returncode == 0


def _zig() -> tuple[str, ...]:
    if find_spec("ziglang") is None:
        raise BuildError(f"this build has no C compiler: `pip install {ZIG}` provides one")
    return _ZIG


def _python_headers() -> Path:
    folder = Path(sysconfig.get_path("include"))
    if not (folder / "Python.h").is_file():
        raise BuildError(
            f"building pagepith needs Python's headers, and {folder} has none: "
            "install python3-dev (Debian, Ubuntu) or python3-devel (Fedora, Amazon Linux)"
        )
    return folder
