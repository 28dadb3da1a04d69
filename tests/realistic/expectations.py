"""The Markdown and the record that each page is expected to give. `make expected` rewrites them all.

`pages/` is a corpus of invented pages. Its labels are model-labelled, and say what is right. `expected/` says
what pagepith gives today, faults included, so read the diff after each rewrite.
"""

import json
import shutil
from pathlib import Path

import pagepith
from pagepith.evaluation.corpus import read_corpus
from pagepith.scoring.bundle import DEFAULT_BUNDLE

PAGES = read_corpus(Path(__file__).with_name("pages"))
EXPECTED = Path(__file__).with_name("expected")
SCORES = ("quality_score", "page_type_confidence")
"""The models' outputs, whose last digits differ between processors."""
OF_CAPTURE = ("content_hash", "http_status", "warc_record_id", "warc_date")
"""They say nothing of the extraction that the other fields do not."""


def extract(page):
    return pagepith.extract(page.path.read_bytes(), page.url, model=DEFAULT_BUNDLE)


def markdown_and_record(page):
    record = extract(page).to_record().model_dump(mode="json", exclude={"model_version", *OF_CAPTURE})
    markdown = record.pop("markdown")
    return f"{markdown}\n", record | {name: round(record[name], 2) for name in SCORES}


def rewrite():
    outputs = {page.name: markdown_and_record(page) for page in PAGES}
    shutil.rmtree(EXPECTED, ignore_errors=True)
    EXPECTED.mkdir()
    for name, (markdown, record) in outputs.items():
        (EXPECTED / f"{name}.md").write_bytes(markdown.encode())
        (EXPECTED / f"{name}.json").write_bytes(
            f"{json.dumps(record, ensure_ascii=False, indent=2)}\n".encode()
        )


if __name__ == "__main__":
    rewrite()
