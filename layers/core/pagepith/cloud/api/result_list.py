"""What GET /results does. No index says which records pass a filter, so each request reads a few."""

from pagepith.cloud.api import schemas
from pagepith.cloud.extraction.api_keys import id_of
from pagepith.cloud.extraction.listing import Filters, StoredPage, page_of, read_ahead
from pagepith.cloud.extraction.results import ResultStore, is_kept_record

MOST_RECORDS = 100
# These two keep a request within the API's 29 s.
MOST_OBJECTS, MOST_BYTES = 5000, 50_000_000


def list_results(results: ResultStore, query: schemas.ResultQuery) -> schemas.ResultList:
    keys, more_after = _next_keys(results, query)
    passes = Filters(**query.model_dump(exclude={"prefix", "after"}))
    pages = (page_of(results, key, record) for key, record in read_ahead(keys, results.read_key) if record)
    return schemas.ResultList(
        results=[_listed(page, results.pages_bucket) for page in pages if passes(page)], next=more_after
    )


def _next_keys(results: ResultStore, query: schemas.ResultQuery) -> tuple[list[str], str | None]:
    keys, size, last = list[str](), 0, None
    for seen, item in enumerate(results.bucket.objects(query.prefix, query.after)):
        if len(keys) >= MOST_RECORDS or seen >= MOST_OBJECTS or size >= MOST_BYTES:
            return keys, last
        if is_kept_record(last := item["Key"]):
            keys.append(last)
            size += item["Size"]
    return keys, None


def _listed(page: StoredPage, pages_bucket: str) -> schemas.ListedResult:
    result, pointer = page.result, page.pointer
    return schemas.ListedResult(
        id=id_of(pointer.key) if pointer.bucket == pages_bucket else None,
        bucket=pointer.bucket,
        key=pointer.key,
        status=page.status,
        updated_at=page.record.updated_at,
        url=page.url,
        error=page.error.code if page.error else None,
        quality_score=result.quality_score if result else None,
        warnings=result.warnings if result else [],
        model_version=result.model_version if result else None,
    )
