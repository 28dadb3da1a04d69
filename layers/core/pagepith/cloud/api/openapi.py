"""The OpenAPI document. `make openapi` writes it to docs/openapi.json."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from pagepith import __version__
from pagepith.cloud.api import schemas
from pagepith.cloud.api.formats import CONTENT_TYPES
from pagepith.cloud.api.routes import ROUTES, Route
from pagepith.corrections.repository import ID_PATTERN as CORRECTION_ID

_SIGNATURE = {
    "type": "apiKey",
    "in": "header",
    "name": "Authorization",
    "x-amazon-apigateway-authtype": "awsSigv4",
}
_TOKEN = {"type": "http", "scheme": "bearer", "bearerFormat": "JWT", "description": "At `JwtApiUrl`."}
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_FORM = {"schema": {"type": "object", "properties": {"file": _BYTES["schema"]}, "required": ["file"]}}


class _PublishedNames(GenerateJsonSchema):
    """Generated clients name their classes after the schemas, so a schema keeps its published name."""

    def normalize_name(self, name: str) -> str:
        return "Failure" if name == "ErrorDetail" else super().normalize_name(name)


def document() -> dict[str, Any]:
    models: list[type[BaseModel]] = [schemas.ErrorAnswer, schemas.HandoverAnswer]
    models += [model for route in ROUTES.values() for model in (route.request, route.answer) if model]
    _, found = models_json_schema(
        [(m, "validation") for m in models],
        ref_template="#/components/schemas/{model}",
        schema_generator=_PublishedNames,
    )
    paths: dict[str, dict[str, Any]] = {}
    for key, route in ROUTES.items():
        method, path = key.split()
        paths.setdefault(path, {})[method.lower()] = _operation(path, route)

    extract = paths["/extract"]["post"]
    extract["requestBody"]["content"] |= {
        "text/html": _BYTES,
        "application/gzip": _BYTES,
        "multipart/form-data": _FORM,
    }
    paths["/pages"]["post"]["requestBody"]["required"] = False
    return {
        "openapi": "3.1.0",
        "info": {"title": "pagepith", "version": __version__},
        "paths": paths,
        "components": {"schemas": found["$defs"], "securitySchemes": {"sigv4": _SIGNATURE, "jwt": _TOKEN}},
        "security": [{"sigv4": []}, {"jwt": []}],
    }


def _operation(path: str, route: Route) -> dict[str, Any]:
    operation: dict[str, Any] = {
        "operationId": route.endpoint.__name__,
        "summary": route.summary,
        "responses": {
            str(route.status): {"description": "Done.", "content": _json(route.answer)},
            "202": {"description": "GET `location`, unsigned.", "content": _json(schemas.HandoverAnswer)},
            "303": {"description": "The answer is at `location`.", "content": _json(schemas.HandoverAnswer)},
            "default": {"description": "An error.", "content": _json(schemas.ErrorAnswer)},
        },
    }
    if "format" in route.query:
        others = (kind.partition(";")[0] for name, kind in CONTENT_TYPES.items() if name != "json")
        operation["responses"]["200"]["content"] |= {kind: {"schema": {"type": "string"}} for kind in others}
    parameters: list[dict[str, Any]] = [
        {"name": name, "in": "query", "description": text, "schema": {"type": "string"}}
        for name, text in route.query.items()
    ]
    if path.endswith("{id}"):
        pattern = CORRECTION_ID if path.startswith("/corrections") else schemas.ID_PATTERN
        schema = {"type": "string", "pattern": pattern}
        parameters.append({"name": "id", "in": "path", "required": True, "schema": schema})
    if parameters:
        operation["parameters"] = parameters
    if route.request:
        operation["requestBody"] = {"required": True, "content": _json(route.request)}
    return operation


def _json(model: type[BaseModel]) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{model.__name__}"}}}


if __name__ == "__main__":
    print(json.dumps(document(), indent=2))
