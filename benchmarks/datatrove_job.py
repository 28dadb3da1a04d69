"""Pages a second through datatrove's local executor, from a WARC file, with pagepith and with trafilatura."""

import io
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.extractors import Trafilatura
from datatrove.pipeline.readers import WarcReader
from datatrove.pipeline.writers import JsonlWriter
from datatrove.utils.logging import logger
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.rival_worker import read_html
from pagepith.evaluation.corpus import read_corpus
from pagepith.integrations.datatrove import Pagepith


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--pages", type=int, default=400)
    args = parser.parse_args()
    pages = read_corpus(args.data_dir)[: args.pages]
    logger.disable("datatrove")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").mkdir()
        with Path(folder, "in", "pages.warc.gz").open("wb") as file:
            writer = WARCWriter(file)
            for page in pages:
                http = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
                body, url = io.BytesIO(read_html(str(page.path))), page.url or "https://site.example/"
                writer.write_record(writer.create_warc_record(url, "response", body, http_headers=http))
        for name, step in (("pagepith", Pagepith()), ("trafilatura", Trafilatura(timeout=30))):
            out, started = Path(folder, name), time.monotonic()
            steps = [WarcReader(f"{folder}/in"), step, JsonlWriter(str(out), compression=None)]
            LocalPipelineExecutor(steps, logging_dir=f"{out}-logs").run()
            rate = len(pages) / (time.monotonic() - started)
            written = (out / "00000.jsonl").read_bytes().count(b"\n")
            print(f"{name}: {rate:.1f} pages a second; {written} of {len(pages)} gave text")


if __name__ == "__main__":
    main()
