"""Send a folder of pages through the local stack, and show what came out."""

import os
import sys
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from infra.local.arguments import files_in, fresh_logs, parser_for
from infra.local.stack import LocalStack
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.aws.queues import depth
from pagepith.cloud.extraction.records import PageRecord

TABLE_ROWS = 20
# moto's queues slow down as they grow.
UPLOADS_AHEAD = 100


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--pages", type=Path, required=True)
    parser.add_argument("--out", type=Path, help="copy the results bucket here")
    parser.add_argument(
        "--no-fallback", action="store_true", help="leave doubtful pages in the fallback queue"
    )
    args = parser.parse_args()
    files = {path.relative_to(args.pages).as_posix(): path for path in files_in(args.pages)}
    concurrency = max(1, min((os.cpu_count() or 1) // 2, len(files) // UPLOADS_AHEAD))

    with LocalStack(dict(args.parameters), concurrency=concurrency, logs=fresh_logs("run")) as local:
        local.start_polling(leave=["FallbackQueue"] if args.no_fallback else [])
        _send(local, files)
        pages, results = local.stack["PagesBucket"], local.results
        records = {key: results.read(Pointer(bucket=pages, key=key)) for key in files}
        _print_table(records)
        print(f"left in the fallback queue: {depth(local.stack['FallbackQueue']).waiting:,}")
        if args.out:
            print(f"copied {_copy(results.bucket, args.out):,} files to {args.out}")
        print(f"function logs: {os.path.relpath(local.logs)}")
    return int(any(record is None or record.gave_up for record in records.values()))


def _send(local: LocalStack, files: dict[str, Path]) -> None:
    bucket = local.stack.bucket("Pages")
    with tqdm(total=len(files), unit=" pages", mininterval=0.1 if sys.stderr.isatty() else 10) as bar:
        for sent, (key, path) in enumerate(files.items(), 1):
            with path.open("rb") as body:
                bucket.put(key, body)
            if sent % (UPLOADS_AHEAD // 2) == 0:
                bar.update(max(0, sent - local.wait_for_backlog(UPLOADS_AHEAD // 2) - bar.n))
        local.drain(lambda backlog: bar.update(max(0, len(files) - backlog - bar.n)))


def _print_table(records: dict[str, PageRecord | None]) -> None:
    print(f"\n{'page':28} {'status':12}{'type':14}{'quality':>7}  {'method':16}{'chars':>7}  title or error")
    for key, record in list(records.items())[:TABLE_ROWS]:
        line = f"{_cell(key, 28):28} {record.status if record else 'missing':12}"
        if record and (result := record.result):
            line += f"{result.page_type:14}{result.quality_score:7.2f}  {result.method:16}"
            line += f"{len(result.content):7}  {_cell(result.title or '', 44)}"
        elif record and record.archive:
            line += f"WARC: {sum(part.pages or 0 for part in record.archive.parts):,} pages"
        elif record and record.error:
            line += f"{'':48}{record.error.code}"
        print(line)
    if len(records) > TABLE_ROWS:
        print(f"... and {len(records) - TABLE_ROWS:,} more")
    statuses = Counter(record.status if record else "missing" for record in records.values())
    redone = sum(record is not None and record.fallback is not None for record in records.values())
    counts = ", ".join(f"{count:,} {status}" for status, count in sorted(statuses.items()))
    print(f"\n{len(records):,} pages: {counts}; {redone:,} went through the fallback")


def _cell(text: str, width: int) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return printable if len(printable) <= width else printable[: width - 1] + "…"


def _copy(bucket: Bucket, folder: Path) -> int:
    keys = [item["Key"] for item in bucket.objects()]
    for key in keys:
        bucket.download(key, folder / key)
    return len(keys)


if __name__ == "__main__":
    sys.exit(main())
