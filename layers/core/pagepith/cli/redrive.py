"""`pagepith redrive`"""

from argparse import ArgumentParser, Namespace

from pagepith.cli.stack_option import add_stack_option, open_stack


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--queue", choices=["ingest", "fallback", "archive"], help="only this one (default: all)"
    )
    parser.add_argument("--limit", type=int, metavar="N", help="at most N messages from each queue")
    add_stack_option(parser)


def run(args: Namespace) -> int:
    from pagepith.cloud.aws.queues import DEAD_LETTER_QUEUES, redrive

    with open_stack(args, "redrive") as stack:
        for dead_letters, queue in DEAD_LETTER_QUEUES.items():
            if queue.lower().startswith(args.queue or ""):
                print(
                    f"{dead_letters}: {redrive(stack[dead_letters], stack[queue], args.limit):,} sent again"
                )
    return 0
