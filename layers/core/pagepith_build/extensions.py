"""Each `.pyx` file as one extension module. Builds are cached under a hash of their inputs."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from pathlib import Path

from pagepith_build.compilers import Compiler, run
from pagepith_build.package import PACKAGE, ROOT

_DIRECTIVES = (
    "language_level=3,boundscheck=False,wraparound=False,cdivision=True,binding=False,auto_pickle=False"
)
_VERSIONS_KEPT = 6


def work_folder() -> Path:
    """Builds from different copies of the source share their work if PAGEPITH_BUILD_DIR is the same."""
    clone = ROOT.parent.parent
    beside = clone if (clone / "pyproject.toml").is_file() else ROOT
    return Path(os.environ.get("PAGEPITH_BUILD_DIR") or beside / "build" / "extensions").absolute()


def build_extensions(compiler: Compiler) -> dict[Path, Path]:
    """Each module's place under the package's parent, and the binary that belongs there."""
    sources = sorted(path.relative_to(ROOT) for path in PACKAGE.rglob("*.pyx"))
    build = partial(_build, compiler, _digest(compiler.identity().encode()))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        binaries = pool.map(build, sources, [_inputs_digest(source) for source in sources])
        return {s.with_suffix(compiler.suffix): binary for s, binary in zip(sources, binaries, strict=True)}


def _build(compiler: Compiler, compiler_digest: str, source: Path, inputs_digest: str) -> Path:
    module = ".".join(source.with_suffix("").parts)
    folder = work_folder() / module / inputs_digest
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)
    translated, binary = folder / f"{source.stem}.c", folder / f"{compiler_digest}{compiler.suffix}"
    if not binary.exists():
        print(f"compiling {module}\n", end="", file=sys.stderr, flush=True)
        if not translated.exists():
            _make(translated, partial(_translate, source))
        _make(binary, lambda output: compiler.compile(translated, output, [ROOT, ROOT / source.parent]))
        for old in sorted(folder.parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-_VERSIONS_KEPT]:
            shutil.rmtree(old, ignore_errors=True)
    return binary


def _translate(source: Path, output: Path) -> None:
    # A relative path, because it goes into the module's tracebacks.
    run([sys.executable, "-m", "cython", "-X", _DIRECTIVES, "-I", ".", str(source), "-o", str(output)], ROOT)


def _make(path: Path, write: Callable[[Path], None]) -> None:
    """A build that is stopped, or that races another, must not leave half a file."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        write(Path(scratch, path.name))
        Path(scratch, path.name).replace(path)


def _inputs_digest(source: Path) -> str:
    # Imported here, because `--requirements` runs before Cython is installed.
    from Cython import __version__
    from Cython.Build.Dependencies import DependencyTree
    from Cython.Compiler.Main import Context
    from Cython.Compiler.Options import CompilationOptions, default_options

    tree = DependencyTree(Context([str(ROOT)], {}, options=CompilationOptions(default_options)), quiet=True)
    read = {Path(name).resolve() for name in tree.all_dependencies(str(ROOT / source))}
    headers = {*PACKAGE.rglob("*.h"), *Path(__file__).parent.glob("*.h")}
    own = sorted(path for path in read | headers if path.is_relative_to(PACKAGE) or path in headers)
    return _digest(f"{__version__} {_DIRECTIVES}".encode(), *(path.read_bytes() for path in own))


def _digest(*parts: bytes) -> str:
    return sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()[:16]
