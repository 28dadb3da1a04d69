"""The routes, and the one place where their answers and errors become HTTP."""

import gzip
import json
import logging
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pydantic import BaseModel

from pagepith.cloud.api import schemas
from pagepith.cloud.api.endpoints import Endpoints
from pagepith.cloud.api.formats import CONTENT_TYPES, Body
from pagepith.cloud.api.http import NotFoundError, Request, Response, status_of
from pagepith.cloud.api.submissions import OPTION_NAMES
from pagepith.cloud.aws.clients import aws_errors
from pagepith.cloud.extraction.records import ErrorDetail
from pagepith.errors import PagepithError, naming_memory_errors

# Lambda allows 6 MiB, which includes the envelope around the body.
MAX_ANSWER_BYTES = 6_000_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Route:
    endpoint: Callable[[Endpoints, Request], BaseModel | Body]
    summary: str
    answer: type[BaseModel]
    request: type[BaseModel] | None = None
    status: int = 200
    query: Mapping[str, str] = field(default_factory=dict)
    """Each parameter's description."""


def _described(model: type[BaseModel]) -> dict[str, str]:
    return {name: each.description or "" for name, each in model.model_fields.items()}


ROUTES = {
    "POST /extract": Route(
        Endpoints.extract,
        "Extract a page now",
        schemas.ExtractAnswer,
        schemas.ExtractRequest,
        query={
            "url": "The page's address.",
            **dict.fromkeys(OPTION_NAMES, "As in `options`."),
            **_described(schemas.Output),
        },
    ),
    "POST /pages": Route(
        Endpoints.upload,
        "Get an address to upload a large page or a WARC file to",
        schemas.UploadAnswer,
        schemas.UploadRequest,
        201,
    ),
    "GET /results": Route(
        Endpoints.results, "List the results", schemas.ResultList, query=_described(schemas.ResultQuery)
    ),
    "GET /results/{id}": Route(
        Endpoints.result, "Read a result", schemas.ResultAnswer, query=_described(schemas.Output)
    ),
    "DELETE /results/{id}": Route(
        Endpoints.delete, "Delete a page with all that came from it", schemas.DeleteAnswer
    ),
    "POST /corrections": Route(
        Endpoints.correct,
        "Put a page right, and its site with it",
        schemas.CorrectionAnswer,
        schemas.CorrectionRequest,
        201,
    ),
    "GET /corrections": Route(
        Endpoints.corrections,
        "List the corrections",
        schemas.CorrectionList,
        query={"site": "Only this host's.", "after": "The `next` of the answer before."},
    ),
    "DELETE /corrections/{id}": Route(
        Endpoints.withdraw,
        "Withdraw a correction",
        schemas.CorrectionAnswer,
        query={"redo_site": "`true` also queues the site's pages again."},
    ),
    "GET /health": Route(Endpoints.health, "Name the model in service", schemas.HealthAnswer),
}


def respond(endpoints: Endpoints, route_key: str, request: Request) -> Response:
    try:
        if route_key not in ROUTES:
            raise NotFoundError(f"the routes are {', '.join(ROUTES)}")
        route = ROUTES[route_key]
        with aws_errors("answer the request"), naming_memory_errors():
            answer = route.endpoint(endpoints, request)
            if isinstance(answer, BaseModel):
                answer = Body(answer.model_dump_json(), id=getattr(answer, "id", None))
            return _send(endpoints, request, route.status, answer)
    except PagepithError as error:
        status = status_of(error)
        if status < 500:
            return error_response(status, ErrorDetail.of(error))
        # The cause names buckets and roles, which are for the operator to see.
        logger.error("%s: %s", error.code, error)
        return error_response(
            status, ErrorDetail(code=error.code, message="the service cannot answer; try again")
        )


def error_response(status: int, failure: ErrorDetail) -> Response:
    return Response(status, schemas.ErrorAnswer(error=failure).model_dump_json())


def _send(endpoints: Endpoints, request: Request, status: int, body: Body) -> Response:
    headers = {
        "content-type": CONTENT_TYPES[body.format],
        "x-content-type-options": "nosniff",
        **body.headers,
    }
    if len(json.dumps(body.text)) <= MAX_ANSWER_BYTES:
        return Response(status, body.text, headers)
    packed = b64encode(gzip.compress(body.text.encode(), 5)).decode() if request.accepts_gzip else None
    if packed and len(packed) <= MAX_ANSWER_BYTES:
        return Response(status, packed, {**headers, "content-encoding": "gzip"}, is_base64=True)
    # A client that follows a redirect may send these along, and S3 refuses them.
    has_credentials = not {"x-amz-date", "x-amz-security-token", "authorization"}.isdisjoint(request.headers)
    status = 202 if has_credentials and not request.flag("redirect") else 303
    answer = schemas.HandoverAnswer(location=endpoints.hand_over(body))
    return Response(status, answer.model_dump_json(), {**body.headers, "location": answer.location})
