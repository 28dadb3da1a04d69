"""Check what `sam build` made: every function fits Lambda's limit and starts, and a page goes through."""

import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path

from infra.local.built_function import LAYER, BuiltFunction, artifact
from infra.local.stack import LocalStack
from infra.templates import ROOT
from pagepith.cloud.aws.messages import Pointer

LIMIT_BYTES = 262_144_000


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, required=True, help="Lambda's Python, with awslambdaric")
    python = parser.parse_args().python

    with LocalStack({"QualityThreshold": "1"}) as local, ExitStack() as running:
        functions = {}
        for name in (function.logical_id for function in local.deployment.of_type("AWS::Lambda::Function")):
            total = size(LAYER) + size(artifact(name))
            if total > LIMIT_BYTES:
                sys.exit(f"{name} and its layer unpack to {total:,} bytes; Lambda allows {LIMIT_BYTES:,}")
            functions[name] = running.enter_context(BuiltFunction(local, name, python))
            print(f"{name} starts under awslambdaric; {total / 2**20:.0f} MB with its layer")

        pages = local.stack.bucket("Pages")
        pages.put("page.html", (ROOT / "samples" / "article.html").read_bytes())
        pollers = local.pollers(lambda name, event: functions[name].invoke(event))
        while sum(poller.poll() for poller in pollers.values()):
            pass
        record = local.results.read(Pointer(bucket=pages.name, key="page.html"))
        result = record.result if record and record.status == "final" else None
        if result is None or "Warm the water" not in result.content or result.model_version == "baseline":
            sys.exit(
                "the built functions failed:\n" + "".join(log.read_text() for log in local.logs.iterdir())
            )
        print(f"the built functions extracted a page with model {result.model_version}")


if __name__ == "__main__":
    main()
