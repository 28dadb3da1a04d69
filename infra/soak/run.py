"""One soak, from an empty stack to its audit."""

import json
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm
from werkzeug.wrappers import Request

from infra.local.stack import LocalStack
from infra.soak.audit import Audit
from infra.soak.copies import copy_problems
from infra.soak.curator import Curator
from infra.soak.faults import Faults
from infra.soak.scenes import Scenes
from infra.soak.traffic import Traffic

UPLOADS_AHEAD = 40
UPLOADS_PER_SCENES = 500


@dataclass(frozen=True)
class Report:
    injected: Counter[str]
    endings: Counter[str]
    calls: Counter[str]
    """The functions' own, by service and kind."""
    problems: list[str]


class _Calls:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.announced: set[tuple[str, str]] = set()

    def __call__(self, request: Request) -> None:
        if " app/" in request.headers.get("User-Agent", ""):
            target = request.headers.get("X-Amz-Target", f"S3.{request.method}")
            self.counts[target] += 1
            for entry in json.loads(request.get_data())["Entries"] if target.endswith("PutEvents") else ():
                detail = json.loads(entry["Detail"])
                self.announced.add((detail["page"]["key"], detail["updated_at"]))


def soak(
    files: list[Path],
    uploads: int,
    seed: int,
    parameters: Mapping[str, str],
    logs: Path,
    broken: str | None = None,
    with_scenes: bool = True,
) -> Report:
    with LocalStack({"ResultEventBus": "default", **parameters}, concurrency=2, logs=logs) as local:
        local.preload = "infra.soak.breaks" if broken else "infra.soak.poison"
        local.environment = {"SOAK_BREAK": broken or ""}
        local.moto.interceptors.append(calls := _Calls())
        faults = Faults(local)
        traffic = Traffic(local.stack, files, seed, faults)
        curator = Curator(local, traffic, faults, seed)
        scenes = Scenes(local, traffic, faults, curator)
        local.start_polling()
        for number in tqdm(range(uploads), unit=" uploads", mininterval=0.1 if sys.stderr.isatty() else 60):
            if with_scenes and number % UPLOADS_PER_SCENES == 0:
                scenes.play(number)
            traffic.upload(number)
            curator.act_at_random()
            if number % UPLOADS_AHEAD == 0:
                local.wait_for_backlog(UPLOADS_AHEAD)
        traffic.release_events()
        local.drain()
        audit = Audit(local.stack, float(local.function_environment("IngestFunction")["QUALITY_THRESHOLD"]))
        problems = audit.problems(traffic.histories) + copy_problems(local.deployment, traffic.histories)
    unannounced = [f"{key!r}: no event announced it" for key, _ in audit.finished.items() - calls.announced]
    problems += [*unannounced, *scenes.problems, *curator.problems, *faults.unstruck()]
    return Report(traffic.counts + faults.struck, audit.endings, calls.counts, problems)
