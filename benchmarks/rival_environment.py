"""An environment with pagepith as users install it, and its rivals; and the worker that runs in it."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.rival_worker import RELEASE_FOLDER, Answer
from pagepith.evaluation.corpus import CorpusPage

ROOT = Path(__file__).parent.parent
RIVALS = (
    "rs-trafilatura==0.1.1",
    "trafilatura==2.4.0",
    "chromerag==0.1.4",
    "resiliparse==2.1.0",
    "pagesift==0.80.0",
)
_FOLDER = ROOT / ".cache" / "rivals"
_PYTHON = _FOLDER / "bin" / "python"
_WORKER = (str(_PYTHON), "-P", "-W", "ignore", str(Path(__file__).with_name("rival_worker.py")))
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
# With these, the worker would not run what was installed.
_UNSET = ("PYTHONPATH", "PAGEPITH_MODEL_PATH", "PAGEPITH_SITE_RULES")

Ask = Callable[[CorpusPage, Sequence[str]], dict[str, Answer]]
Figures = dict[str, dict[str, float]]


def install(commit: str = "HEAD", release: str | None = None) -> None:
    """Each commit is built from a git URL, so what is not committed is not measured."""
    if not _FOLDER.exists():
        # rs-trafilatura needs Python 3.12.
        _uv("venv", "--quiet", "--python", "3.12", str(_FOLDER))
    installing = (
        "pip",
        "install",
        "--quiet",
        "--compile-bytecode",
        "--python",
        str(_PYTHON),
        "--constraint",
        str(ROOT / "constraints.txt"),
    )
    _uv(*installing, _requirement(commit), *RIVALS)
    if release:
        _uv(*installing, "--target", str(_FOLDER / RELEASE_FOLDER), _requirement(release))


@contextmanager
def worker() -> Iterator[Ask]:
    """Gives a function that has the named systems take turns on a page, all in one process."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*_WORKER, "turns"], stdin=pipe, stdout=pipe, text=True, env=_variables()
    ) as process:

        def ask(page: CorpusPage, names: Sequence[str]) -> dict[str, Answer]:
            assert process.stdin and process.stdout
            print(json.dumps([str(page.path), page.url, names]), file=process.stdin, flush=True)
            return dict(zip(names, map(Answer._make, json.loads(process.stdout.readline())), strict=True))

        yield ask


def run_fresh(name: str, page: CorpusPage) -> tuple[float, float]:
    """In a new process: the CPU seconds from the import to a page's result, and the peak megabytes."""
    command = [*_WORKER, "one", name, str(page.path)]
    seconds, megabytes = json.loads(subprocess.check_output(command, env=_variables()))
    return seconds, megabytes


def table(figures: Figures) -> str:
    columns = list(dict.fromkeys(column for row in figures.values() for column in row))
    rows = [["", *columns], ["---", *["---:"] * len(columns)]]
    rows += [[name, *(_cell(row.get(column)) for column in columns)] for name, row in figures.items()]
    return "\n".join("| " + " | ".join(row) + " |" for row in rows) + "\n"


def _cell(value: float | None) -> str:
    return "" if value is None else f"{value:.{3 if value < 1 else 2 if value < 10 else 1}f}"


def _requirement(commit: str) -> str:
    revision = subprocess.check_output(["git", "rev-parse", commit], cwd=ROOT, text=True).strip()
    return f"pagepith @ git+{ROOT.resolve().as_uri()}@{revision}"


def _uv(*arguments: str) -> None:
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, *arguments], check=True, env=_variables() | {"PYENV_VERSION": "3.12"})


def _variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _UNSET} | _ONE_THREAD
