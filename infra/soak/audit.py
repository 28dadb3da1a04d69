"""Compare the results bucket with what was uploaded last."""

from collections import Counter
from collections.abc import Mapping

from infra.soak.traffic import Upload
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.aws.queues import DEAD_LETTER_QUEUES, depth, peek
from pagepith.cloud.aws.stack import Stack
from pagepith.cloud.extraction.records import PageRecord
from pagepith.cloud.extraction.results import ResultStore
from pagepith.cloud.extraction.sources import open_source
from pagepith.errors import InputError

_EXPECTED_ERROR = {"empty": "empty_input", "binary": "not_html", "poison": "gave_up"}
_INPUT_ERRORS = {kind.code for kind in InputError.__subclasses__()}


def audit(stack: Stack, newest: Mapping[str, Upload]) -> tuple[Counter[str], list[str]]:
    """How the pages ended, and everything that is wrong."""
    endings: Counter[str] = Counter()
    results = ResultStore.of(stack)
    problems = []
    expected_keys = set()
    dead = {p.key for queue in DEAD_LETTER_QUEUES for p in peek(stack[queue], depth(stack[queue]).waiting)}
    for key, upload in newest.items():
        pointer = Pointer(bucket=stack["PagesBucket"], key=key)
        record = results.read(pointer)
        expected_keys |= {results.key(pointer, suffix) for suffix in (".json", ".md")}
        if record is None:
            problems.append(f"{key!r}: no result")
            continue
        endings[f"failed: {record.error.code}" if record.error else record.status] += 1
        if problem := _problem(results, pointer, upload, record):
            problems.append(f"{key!r}: {problem}")
        elif not upload.deleted and (key in dead) != (upload.kind == "poison"):
            problems.append(f"{key!r}: {'is' if key in dead else 'is not'} among the dead letters")
    strays = {item["Key"] for item in results.bucket.objects()} - expected_keys
    return endings, problems + [f"{key!r}: a result that no upload explains" for key in sorted(strays)]


def _problem(results: ResultStore, pointer: Pointer, upload: Upload, record: PageRecord) -> str | None:
    if record.status not in ("final", "failed"):
        return f"still {record.status}"
    markdown = results.bucket.read(results.key(pointer, ".md"))[0]
    if markdown != (record.result.markdown.encode() if record.result else None):
        return "its Markdown is not its result's"
    page = open_source(pointer, with_body=False)
    if page is None:
        return None
    if record.source != page.source or (record.result and record.result.url != upload.url):
        return "the result is from an older upload"
    error = record.error.code if record.error else None
    # The folder of pages may itself hold files that cannot be read.
    allowed = {None, *_INPUT_ERRORS} if upload.kind == "page" else {_EXPECTED_ERROR[upload.kind]}
    return None if error in allowed else f"a {upload.kind} upload ended with the error {error}"
