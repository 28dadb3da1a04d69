"""Cold start, CPU time and memory of the built functions under awslambdaric. Linux only: it reads /proc."""

import os
import random
import statistics
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from infra.local.arguments import files_in
from infra.local.built_function import LAYER, BuiltFunction
from infra.local.stack import LocalStack
from infra.templates import ROOT

DEPENDENCIES = "aws_lambda_powertools, boto3, numpy, onnxruntime, pydantic.main, selectolax.lexbor"
COLD_STARTS = 7
MAX_COLD_RATIO = 2.5
MAX_OWN_MS = 3.0


def bare_import_seconds(python: Path) -> float:
    code = f"import {DEPENDENCIES}, time; print(time.process_time())"
    environment = {**os.environ, "PYTHONPATH": str(LAYER / "python"), "OPENBLAS_NUM_THREADS": "1"}
    return float(subprocess.check_output([python, "-c", code], env=environment))


def cpu_seconds(pid: int) -> float:
    return (
        sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9
    )


def cold_start_seconds(local: LocalStack, python: Path) -> tuple[float, float]:
    """To the end of initialisation, and to the end of the first page."""
    local.stack.bucket("Pages").put("cold.html", (ROOT / "samples" / "article.html").read_bytes())
    with BuiltFunction(local, "IngestFunction", python) as function:
        initialised = cpu_seconds(function.process.pid)
        poller = local.pollers(lambda _, event: function.invoke(event))["IngestQueue"]
        while poller.poll():
            pass
        return initialised, cpu_seconds(function.process.pid)


def warm_costs(local: LocalStack, python: Path, name: str, queue: str) -> dict[str, float]:
    """Milliseconds for each message in `queue`, leaving out the first invocation."""
    spent: Counter[str] = Counter()
    calls: Counter[str] = Counter()
    answers: list[tuple[int, dict[str, Any]]] = []
    with BuiltFunction(local, name, python, Path(__file__).with_name("lambda_timers.py")) as function:

        def invoke(_: str, event: dict[str, Any]) -> Any:
            answers.append((len(event["Records"]), function.invoke(event)))
            if answers[-1][1]["batchItemFailures"]:
                sys.exit(f"{name} failed a message:\n{(local.logs / f'{name}.log').read_text()[-2000:]}")
            return answers[-1][1]

        poller = local.pollers(invoke)[queue]
        while poller.poll():
            pass
    for _, answer in answers[1:]:
        spent.update(answer["spent"])
        calls.update(answer["calls"])
    pages = sum(size for size, _ in answers[1:])
    costs = {part: spent[part] / 1e6 / max(pages, 1) for part in ("extraction", "client", "own")}
    peak_mb = answers[-1][1]["peak_kb"] / 1024 if answers else 0
    parts = ", ".join(f"{part} {ms:.2f}" for part, ms in costs.items())
    print(f"{name}: {pages} pages; CPU ms a page: {parts}; peak memory {peak_mb:.0f} MB")
    print(
        "  AWS calls a page:", ", ".join(f"{call} {count / pages:.2f}" for call, count in calls.most_common())
    )
    return costs


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, required=True, help="Lambda's Python, with awslambdaric")
    parser.add_argument("--pages", type=Path, required=True)
    parser.add_argument("--count", type=int, default=300, help="how many pages to draw from the folder")
    args = parser.parse_args()

    with LocalStack() as local:
        runs = [
            (bare_import_seconds(args.python), *cold_start_seconds(local, args.python))
            for _ in range(COLD_STARTS)
        ]
        bare, initialised, first_page = (statistics.median(column) for column in zip(*runs, strict=True))
        print(f"bare import of {DEPENDENCIES}: {bare:.2f} s of CPU")
        print(f"cold start: {initialised:.2f} s ({initialised / bare:.2f} times that)")
        print(f"cold start and first page: {first_page:.2f} s ({first_page / bare:.2f} times that)")

        for number, path in enumerate(random.Random(0).choices(files_in(args.pages), k=args.count)):
            local.stack.bucket("Pages").put(f"{number}/{path.name}", path.read_bytes())
        own = warm_costs(local, args.python, "IngestFunction", "IngestQueue")["own"]
        warm_costs(local, args.python, "FallbackFunction", "FallbackQueue")
    met = initialised / bare <= MAX_COLD_RATIO and own <= MAX_OWN_MS
    budgets = f"cold start {MAX_COLD_RATIO} times, own CPU {MAX_OWN_MS} ms"
    print(f"IngestFunction's budgets ({budgets}): {'met' if met else 'MISSED'}")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
