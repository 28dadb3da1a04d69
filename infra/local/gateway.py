"""API Gateway on loopback: the template's routes, in payload format 2.0, without authorisation."""

import base64
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from werkzeug.exceptions import HTTPException
from werkzeug.routing import Map, Rule
from werkzeug.wrappers import Request, Response

from infra.local.resolve import Deployment
from infra.local.worker import InvocationError

LAMBDA_PAYLOAD_BYTES = 6 * 1024 * 1024
# API Gateway passes these on as UTF-8 text, whatever their bytes.
_TEXT = re.compile(r"text/.*|application/(?:json|xml|javascript)")


class Gateway:
    def __init__(self, invoke: Callable[[str, dict[str, Any]], Any]) -> None:
        self._invoke = invoke
        self._routes = Map()

    def add_routes(self, deployment: Deployment) -> None:
        for api in deployment.of_type("AWS::ApiGatewayV2::Api"):
            for path, methods in api.properties.get("Body", {}).get("paths", {}).items():
                for method, operation in methods.items():
                    function = operation["x-amazon-apigateway-integration"]["uri"].split("/")[-2]
                    endpoint = (f"{method.upper()} {path}", deployment.named(function).logical_id)
                    pattern = path.replace("{", "<").replace("}", ">")
                    self._routes.add(Rule(pattern, methods=[method], endpoint=endpoint))

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        return self._answer(Request(environ))(environ, start_response)

    def _answer(self, request: Request) -> Response:
        body = request.get_data()
        try:
            (route_key, function), path_parameters = self._routes.bind_to_environ(request.environ).match()
        except HTTPException:
            return _refusal(404, "Not Found")
        is_text = not body or _TEXT.fullmatch(request.mimetype) is not None
        event = {
            "version": "2.0",
            "routeKey": route_key,
            "rawPath": request.path,
            "headers": {name.lower(): value for name, value in request.headers},
            "queryStringParameters": {name: ",".join(values) for name, values in request.args.lists()},
            "pathParameters": path_parameters,
            "body": body.decode(errors="replace") if is_text else base64.b64encode(body).decode(),
            "isBase64Encoded": not is_text,
        }
        if len(json.dumps(event)) > LAMBDA_PAYLOAD_BYTES:
            return _refusal(413, "Request Entity Too Large")
        try:
            answer = self._invoke(function, event)
        except InvocationError:
            return _refusal(500, "Internal Server Error")
        if len(json.dumps(answer)) > LAMBDA_PAYLOAD_BYTES:
            return _refusal(500, "Internal Server Error")
        sent = base64.b64decode(answer["body"]) if answer.get("isBase64Encoded") else answer["body"]
        return Response(sent, answer["statusCode"], answer["headers"])


def _refusal(status: int, message: str) -> Response:
    return Response(json.dumps({"message": message}), status, content_type="application/json")
