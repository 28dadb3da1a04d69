"""The HTTP API."""

import base64
from typing import Any

from functions.shared.service import ServiceSettings
from functions.shared.telemetry import log_error, logger
from pagepith.cloud.api.endpoints import Endpoints
from pagepith.cloud.api.http import Request
from pagepith.cloud.api.routes import error_response, respond
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.extraction.ingest import Ingest
from pagepith.cloud.extraction.records import ErrorDetail


class ApiSettings(ServiceSettings):
    fallback_queue: str
    archive_queue: str
    training_bucket: str


settings = ApiSettings.from_environment()
ingest = Ingest(settings.service(), settings.fallback_queue, settings.archive_queue)
endpoints = Endpoints(ingest, Bucket(settings.training_bucket))


@logger.inject_lambda_context(clear_state=True)
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    body = event.get("body") or ""
    request = Request(
        body=base64.b64decode(body) if event.get("isBase64Encoded") else body.encode(errors="replace"),
        headers=event.get("headers") or {},
        parameters={**(event.get("queryStringParameters") or {}), **(event.get("pathParameters") or {})},
        came_as_text=not event.get("isBase64Encoded"),
    )
    endpoints.service.corrections.look_again()
    try:
        response = respond(endpoints, event["routeKey"], request)
    except Exception as error:
        log_error("request failed", error)
        response = error_response(500, ErrorDetail(code="internal_error", message="the request failed"))
    logger.info("answered", extra={"route": event["routeKey"], "status": response.status})
    return {
        "statusCode": response.status,
        "headers": {"content-type": "application/json", **response.headers},
        "body": response.body,
        "isBase64Encoded": response.is_base64,
    }
