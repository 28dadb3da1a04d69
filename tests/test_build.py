"""pagepith_build on a tiny package, laid out as a training job unpacks it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pagepith_build

SOURCES = {
    "__init__.py": "",
    "one.pyx": 'from pagepith.shared cimport STEP\ninclude "start.pxi"\ndef value(): return START + STEP\n',
    "start.pxi": "cdef int START = 10\n",
    "shared.pxd": "cdef enum:\n    STEP = 1\n",
    "two.pyx": "def value(): return 2\n",
}


@pytest.fixture
def root(tmp_path):
    shutil.copytree(Path(pagepith_build.__file__).parent, tmp_path / "pagepith_build")
    (tmp_path / "pagepith").mkdir()
    for name, text in SOURCES.items():
        (tmp_path / "pagepith" / name).write_text(text)
    return tmp_path


def python(root, *arguments, **changes):
    environment = {name: value for name, value in os.environ.items() if name != "CC"}
    environment |= {"PAGEPITH_BUILD_DIR": str(root / "work"), "CFLAGS": "-O0", **changes}
    return subprocess.run(
        [sys.executable, *arguments], cwd=root, env=environment, capture_output=True, text=True
    )


def build(root, *arguments):
    """The modules that had to be compiled."""
    done = python(root, "-m", "pagepith_build", *arguments)
    assert done.returncode == 0, done.stderr
    return {line.rpartition(".")[2] for line in done.stderr.splitlines() if line.startswith("compiling")}


def value(root):
    return int(python(root, "-c", "from pagepith.one import value; print(value())").stdout)


def test_only_what_changed_is_compiled_again(root):
    package = root / "pagepith"
    assert (build(root), value(root)) == ({"one", "two"}, 11)
    assert build(root) == set()
    (package / "start.pxi").write_text("cdef int START = 20\n")
    assert (build(root), value(root)) == ({"one"}, 21)
    (package / "shared.pxd").write_text("cdef enum:\n    STEP = 2\n")
    assert (build(root), value(root)) == ({"one"}, 22)
    (package / "two.pyx").unlink()
    build(root)
    assert [path.name for path in package.iterdir() if path.suffix in (".so", ".c")] == ["one.abi3.so"]


def test_a_copy_gets_none_of_this_machine_s_binaries(root):
    (root / "pagepith" / "two.pyx").unlink()
    for name in ("one.abi3.so", "one.pyd"):
        (root / "pagepith" / name).write_bytes(b"another system's")
    build(root, "--out", "copy")
    assert value(root / "copy") == 11 and not (root / "copy" / "pagepith" / "one.pyd").exists()
    assert (root / "pagepith" / "one.abi3.so").read_bytes() == b"another system's"


def test_a_build_for_another_purpose_never_replaces_the_ordinary_one(root):
    assert "needs --out" in python(root, "-m", "pagepith_build", "--target", "sanitized").stderr


def test_an_error_in_the_source_is_shown(root):
    (root / "pagepith" / "two.pyx").unlink()
    (root / "pagepith" / "start.pxi").write_text("cdef unheard_of START\n")
    done = python(root, "-m", "pagepith_build")
    assert done.returncode == 1 and "start.pxi:1" in done.stderr and "Traceback" not in done.stderr


def test_zig_is_needed_for_lambda_and_where_there_is_no_compiler(root):
    def needs_zig(*arguments, **changes):
        return (
            "ziglang" in python(root, "-m", "pagepith_build", "--requirements", *arguments, **changes).stdout
        )

    (compiler := root / "bin" / "cc").parent.mkdir()
    compiler.symlink_to(shutil.which("true"))
    assert not needs_zig(PATH=str(compiler.parent))
    assert needs_zig("--target", "lambda", PATH=str(compiler.parent))
    assert needs_zig(PATH=str(root))


HEADER_OF_3_12 = """#include_next <Python.h>
#ifndef AS_IN_3_12
#define AS_IN_3_12
#undef Py_RETURN_TRUE
#define Py_RETURN_TRUE return Py_True
#endif
"""
RETURNS_TRUE = """cdef extern from *:
    "static PyObject *truth(void) { Py_RETURN_TRUE; }"
    object truth()
def value(): return truth()
"""


def test_a_module_built_with_newer_headers_keeps_its_references_on_3_11(root):
    (root / "pagepith" / "two.pyx").unlink()
    (root / "pagepith" / "one.pyx").write_text(RETURNS_TRUE)
    (root / "Python.h").write_text(HEADER_OF_3_12)
    assert python(root, "-m", "pagepith_build", CC=f"cc -I{root}").returncode == 0
    count = "import sys; from pagepith.one import value; before = sys.getrefcount(True)\n"
    count += "for _ in range(20): value()\nprint(sys.getrefcount(True) - before)"
    assert python(root, "-c", count).stdout == "0\n"
