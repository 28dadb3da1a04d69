"""`pagepith status`"""

import json
from argparse import ArgumentParser, Namespace

from pagepith.cli.stack_option import add_stack_option, open_stack

LISTED_DEAD_LETTERS = 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--failures",
        nargs="?",
        const="",
        metavar="PREFIX",
        help="also list each failed page under a key prefix (lists the results bucket)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    add_stack_option(parser)


def run(args: Namespace) -> int:
    from pagepith.cloud.aws.queues import DEAD_LETTER_QUEUES, WORK_QUEUES, depth, peek
    from pagepith.cloud.extraction.results import ResultStore

    with open_stack(args, "read the stack's status") as stack:
        depths = {name: depth(stack[name]) for name in (*WORK_QUEUES, *DEAD_LETTER_QUEUES)}
        dead = [
            {"queue": name, "bucket": pointer.bucket, "key": pointer.key}
            for name in DEAD_LETTER_QUEUES
            for pointer in peek(stack[name], min(depths[name].waiting, LISTED_DEAD_LETTERS))
        ]
        found = () if args.failures is None else ResultStore.of(stack).failures(args.failures)
        failures = [{"result": key, **failure.model_dump()} for key, failure in found]
    if args.json:
        queues = {name: counts._asdict() for name, counts in depths.items()}
        print(json.dumps({"schema_version": 1, "queues": queues, "dead_letters": dead, "failures": failures}))
        return 0
    print(f"{'queue':22}{'waiting':>9}{'in flight':>11}")
    for name, counts in depths.items():
        print(f"{name:22}{counts.waiting:9,}{counts.in_flight:11,}")
    # Keys are quoted, because they may hold line breaks or terminal escapes.
    for letter in dead:
        print(f"dead letter in {letter['queue']}: {letter['bucket']} {letter['key']!r}")
    for failure in failures:
        print(f"failed with {failure['code']}: {failure['result']!r}")
    return 0
