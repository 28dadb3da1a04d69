"""moto's server on loopback."""

import io
import logging
import re
import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from moto.moto_server.werkzeug_app import DomainDispatcherApplication, MotoRequestHandler, create_backend_app
from moto.s3.models import FakeKey
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

Interceptor = Callable[[Request], Response | None]
"""Sees each request first, and may answer in moto's place."""

_LONG_POLL = re.compile(rb'"WaitTimeSeconds": ?[1-9]')

# To list one key's versions, moto copies every object in the bucket, and never frees the copies.
FakeKey.__deepcopy__ = lambda self, memo: self  # type: ignore[attr-defined]
# Its applications hold no data and are slow to make, so every stack in a process shares them.
_MOTO = DomainDispatcherApplication(create_backend_app)
# Otherwise it lists its own folder for every request.
_MOTO.get_backend_for_host = cache(_MOTO.get_backend_for_host)  # type: ignore[method-assign]


class LoopbackServer:
    def __init__(self, application: Callable[..., Iterable[bytes]], port: int = 0) -> None:
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._server = make_server(
            "127.0.0.1", port, application, threaded=True, request_handler=MotoRequestHandler
        )
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()


def _unsigned_headers(request: Request) -> Response | None:
    """S3 refuses a presigned request with an `x-amz-` header that the address does not sign."""
    signed = request.args.get("X-Amz-SignedHeaders")
    sent = {name.lower() for name, _ in request.headers if name.lower().startswith("x-amz-")}
    if signed is None or sent <= set(signed.split(";")):
        return None
    return Response("<Error><Code>AccessDenied</Code><Message>Headers are not signed</Message></Error>", 403)


class Moto:
    def __init__(self) -> None:
        self.interceptors: list[Interceptor] = []
        self._lock = threading.Lock()

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        request = Request(environ)
        body = request.get_data()
        environ["wsgi.input"] = io.BytesIO(body)
        for interceptor in (_unsigned_headers, *self.interceptors):
            if (response := interceptor(request)) is not None:
                return response(environ, start_response)
        if "ReceiveMessage" in request.headers.get("X-Amz-Target", "") and _LONG_POLL.search(body):
            return _MOTO(environ, start_response)
        # A conditional write is atomic in AWS, but moto checks and writes in two steps.
        with self._lock:
            return _MOTO(environ, start_response)
