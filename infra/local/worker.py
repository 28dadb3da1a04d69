"""One execution environment: a process that loads a handler once and then answers events in turn.

It is a process so that, as in Lambda, it has its own environment and can be killed or time out.
"""

import gc
import json
import os
import select
import subprocess
import sys
import time
import traceback
import uuid
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
_WATCH_SECONDS = 0.05


class InvocationError(Exception):
    """The handler raised, timed out, died or was throttled."""


class Worker:
    def __init__(
        self, handler: str, environment: Mapping[str, str], log: Path, preload: str | None = None
    ) -> None:
        """`preload` names a module to import before the handler, such as one that injects faults."""
        self._command = [sys.executable, "-m", __name__, handler, *([preload] if preload else [])]
        self.name = uuid.uuid4().hex
        """Sent in the User-Agent of each call to AWS, so that an injected fault can find the caller."""
        self._environment = {**environment, "AWS_SDK_UA_APP_ID": self.name}
        self._log = log
        self._process: subprocess.Popen[bytes] | None = None

    def invoke(self, event: Any, timeout: float, megabytes: int) -> Any:
        process = self._process or self._start()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(json.dumps(event).encode() + b"\n")
            process.stdin.flush()
            deadline, ready = time.monotonic() + timeout, False
            while not ready and time.monotonic() < deadline:
                ready = bool(select.select([process.stdout], [], [], _WATCH_SECONDS)[0])
                if _peak_megabytes(process.pid) > megabytes:
                    self.stop()
                    raise InvocationError(f"the function took more than its {megabytes:,} MB")
            line = process.stdout.readline() if ready else b""
        except BrokenPipeError:
            line = b""
        if not line.endswith(b"\n"):
            self.stop()
            raise InvocationError(f"the function died or timed out; see {self._log}")
        answer = json.loads(line)
        if "error" in answer:
            raise InvocationError(answer["error"])
        return answer["value"]

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.communicate()

    def _start(self) -> subprocess.Popen[bytes]:
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=ROOT,
                env={**os.environ, **self._environment},
                start_new_session=True,  # Ctrl-C is for the stack, which stops its workers in order.
            )
        return self._process


def _peak_megabytes(pid: int) -> float:
    """Peak resident memory, which is what Lambda limits. Zero on systems other than Linux."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024
    except (OSError, IndexError):
        return 0


def lambda_context(name: str) -> SimpleNamespace:
    return SimpleNamespace(
        function_name=name, memory_limit_in_mb=0, invoked_function_arn=name, aws_request_id=str(uuid.uuid4())
    )


def _serve(handler_name: str, *preload: str) -> None:
    answers = os.fdopen(os.dup(1), "w")
    sys.stdout = sys.stderr
    os.dup2(2, 1)
    # Both shorten the start. botocore would load pyOpenSSL, which the layer does not have.
    sys.modules["OpenSSL"] = None  # type: ignore[assignment]
    gc.disable()
    for module in preload:
        import_module(module)
    module, _, name = handler_name.rpartition(".")
    handler = getattr(import_module(module), name)
    gc.freeze()
    gc.enable()
    for line in sys.stdin:
        try:
            answer = {"value": handler(json.loads(line), lambda_context(module))}
        except Exception as error:
            traceback.print_exc()
            answer = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
