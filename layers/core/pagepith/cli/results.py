"""`pagepith results`"""

import json
from argparse import ArgumentParser, Namespace

from pagepith.cli.arguments import write_output
from pagepith.cli.result_filters import add_filters, filters_from
from pagepith.cli.stack_option import add_stack_option, open_stack


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "It reads each record under the prefix."
    parser.add_argument("prefix", nargs="?", default="", help="only the keys that begin so")
    parser.add_argument("--json", action="store_true", help="print JSON Lines instead of a table")
    add_filters(parser)
    add_stack_option(parser)


def run(args: Namespace) -> int:
    from pagepith.cloud.extraction.listing import stored_pages
    from pagepith.cloud.extraction.results import ResultStore

    with open_stack(args, "list the results") as stack:
        for page in filter(filters_from(args, stack), stored_pages(ResultStore.of(stack), args.prefix)):
            result, pointer, error = page.result, page.pointer, page.error.code if page.error else None
            warnings = result.warnings if result else []
            if args.json:
                line = {
                    "schema_version": 1,
                    "bucket": pointer.bucket,
                    "key": pointer.key,
                    "source": page.source,
                }
                line |= {"status": page.status, "error": error, "url": page.url, "warnings": warnings}
                line |= {name: getattr(result, name, None) for name in ("quality_score", "model_version")}
                write_output(json.dumps(line), None)
                continue
            key = (
                pointer.key
                if pointer.bucket == stack["PagesBucket"]
                else f"s3://{pointer.bucket}/{pointer.key}"
            )
            made = f"{result.quality_score:.2f}  {result.model_version}" if result else "-"
            notes = ",".join(filter(None, (error, *warnings)))
            # Keys and addresses are quoted, because they may hold line breaks or terminal escapes.
            write_output(f"{page.status:12}{made:23}{key!r}  {page.url or ''!r}  {notes}".rstrip(), None)
    return 0
