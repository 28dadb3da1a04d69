"""Time and memory of the built archive function on a WARC file of Common Crawl's size."""

import io
import tempfile
import time
from argparse import ArgumentParser
from itertools import cycle
from pathlib import Path
from typing import IO, Any

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from infra.local.arguments import files_in
from infra.local.built_function import BuiltFunction
from infra.local.stack import LocalStack
from pagepith.cloud.aws.messages import Pointer, send
from pagepith.options import DEFAULT_MAX_BYTES
from pagepith.source.unpack import unpack

DISTINCT_PAGES = 400


def write_warc(pages: list[Path], size: int, file: IO[bytes]) -> int:
    """The pages, over and over, each in a gzip member of its own. Returns how many records that took."""
    members = []
    for number, path in enumerate(pages):
        buffer = io.BytesIO()
        writer = WARCWriter(buffer)
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
        body = io.BytesIO(unpack(path.read_bytes(), DEFAULT_MAX_BYTES, []))
        url = f"https://site{number}.example/"
        writer.write_record(writer.create_warc_record(url, "response", body, http_headers=headers))
        members.append(buffer.getvalue())
    records, endless = 0, cycle(members)
    while file.tell() < size:
        file.write(next(endless))
        records += 1
    file.seek(0)
    return records


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, required=True, help="Lambda's Python, with awslambdaric")
    parser.add_argument("--pages", type=Path, required=True)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--parts", type=int, default=3, help="how many of the parts to extract")
    args = parser.parse_args()
    timers = Path(__file__).with_name("lambda_timers.py")

    with LocalStack() as local, tempfile.TemporaryFile() as file:
        records = write_warc(files_in(args.pages)[:DISTINCT_PAGES], args.megabytes * 10**6, file)
        pointer = Pointer(bucket=local.stack["PagesBucket"], key="crawl.warc.gz")
        local.stack.bucket("Pages").put(pointer.key, file)
        send(local.stack["ArchiveQueue"], [pointer])
        print(f"{args.megabytes:,} MB, {records:,} pages")
        with BuiltFunction(local, "ArchiveFunction", args.python, timers) as function:

            def invoke(_: str, event: dict[str, Any]) -> Any:
                started, answer = time.monotonic(), function.invoke(event)
                outcome = "FAILED" if answer["batchItemFailures"] else "done"
                cpu, wall = sum(answer["spent"].values()) / 1e9, time.monotonic() - started
                print(
                    f"{outcome} in {wall:.0f} s, {cpu:.1f} s of CPU; peak {answer['peak_kb'] / 1024:.0f} MB"
                )
                return answer

            for step in ["split", *["part"] * args.parts]:
                print(f"{step}: ", end="", flush=True)
                local.pollers(invoke)["ArchiveQueue"].poll()
        record = local.results.read(pointer)
        parts = record.archive.parts if record and record.archive else []
        written = [found["Metadata"] for part in parts if (found := local.results.bucket.head(part.key))]
        print(f"{len(parts)} parts in the manifest; written: {written}")


if __name__ == "__main__":
    main()
