"""`pagepith backfill`"""

from argparse import ArgumentParser, Namespace

from tqdm import tqdm

from pagepith.cli.result_filters import add_filters, filters_from
from pagepith.cli.stack_option import add_stack_option, open_stack


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("address", metavar="s3://BUCKET/PREFIX", help="the objects to send")
    parser.add_argument("--redo", action="store_true", help="also extract pages that have a result already")
    parser.add_argument("--restart", action="store_true", help="ignore where an interrupted run stopped")
    add_filters(parser)
    add_stack_option(parser)


def run(args: Namespace) -> int:
    from pagepith.cloud.extraction.backfill import Backfill

    with open_stack(args, "backfill") as stack:
        filters = filters_from(args, stack)
        backfill = Backfill(stack, args.address, redo=args.redo, restart=args.restart, filters=filters)
        earlier = backfill.progress.sent
        with tqdm(initial=earlier, unit=" objects", disable=None) as bar:
            for sent in backfill.run():
                bar.update(sent)
    resumed = f" ({earlier:,} of them by an earlier run)" if earlier else ""
    print(f"queued {backfill.progress.sent:,} objects{resumed}")
    return 0
