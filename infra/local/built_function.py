"""A function from `sam build`, run by awslambdaric against a Lambda Runtime API on loopback."""

import json
import os
import subprocess
import uuid
from pathlib import Path
from queue import Empty, Queue
from threading import Event
from typing import Any, Self

from werkzeug.wrappers import Request, Response

from infra.local.aws import LoopbackServer
from infra.local.stack import LocalStack
from infra.local.worker import InvocationError
from infra.templates import ROOT

BUILD = ROOT / ".aws-sam" / "build"
LAYER = BUILD / "CoreLayer"
_INIT_SECONDS = 60


def artifact(function: str) -> Path:
    """A nested stack's functions are built one folder down."""
    (folder,) = [*BUILD.glob(function), *BUILD.glob(f"*/{function}")]
    return folder


class BuiltFunction:
    def __init__(self, local: LocalStack, function: str, python: Path, wrapper: Path | None = None) -> None:
        """`wrapper` is a file whose `handler` runs in place of the one that it finds in $WRAPPED_HANDLER."""
        self._events: Queue[Any] = Queue()
        self._answers: Queue[tuple[bool, bytes]] = Queue()
        self._ready = Event()
        self._server = LoopbackServer(Request.application(self._runtime_api))
        self._log = local.logs / f"{function}.log"
        self._timeout = local.deployment.named(function).properties["Timeout"]
        handler = local.deployment.named(function).properties["Handler"]
        search_path = [artifact(function), LAYER / "python", *([wrapper.parent] if wrapper else [])]
        environment = {
            **os.environ,
            **local.function_environment(function),
            "AWS_LAMBDA_RUNTIME_API": self._server.url.removeprefix("http://"),
            "AWS_LAMBDA_FUNCTION_NAME": function,
            "PYTHONPATH": os.pathsep.join(map(str, search_path)),
            "PYTHONDONTWRITEBYTECODE": "1",
            "WRAPPED_HANDLER": handler,
        }
        command = [python.absolute(), "-m", "awslambdaric", f"{wrapper.stem}.handler" if wrapper else handler]
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                list(map(str, command)), cwd=artifact(function), env=environment, stdout=log, stderr=log
            )

    def __enter__(self) -> Self:
        """Returns when the function has initialised and asks for its first event."""
        if not self._ready.wait(_INIT_SECONDS) or not self._answers.empty():
            self.__exit__()
            raise InvocationError(f"the function did not start:\n{self._log.read_text()[-2000:]}")
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self._events.put(None)
        self._server.stop()

    def invoke(self, event: Any) -> Any:
        self._events.put(event)
        try:
            succeeded, answer = self._answers.get(timeout=self._timeout)
        except Empty:
            raise InvocationError(f"the function did not answer:\n{self._log.read_text()[-2000:]}") from None
        if not succeeded:
            raise InvocationError(answer.decode())
        return json.loads(answer)

    def _runtime_api(self, request: Request) -> Response:
        if request.path.endswith("/invocation/next"):
            self._ready.set()
            headers = {
                "Lambda-Runtime-Aws-Request-Id": str(uuid.uuid4()),
                "Lambda-Runtime-Deadline-Ms": str(2**42),
            }
            return Response(json.dumps(self._events.get()), headers=headers, content_type="application/json")
        self._answers.put((request.path.endswith("/response"), request.get_data()))
        self._ready.set()
        return Response(status=202)
