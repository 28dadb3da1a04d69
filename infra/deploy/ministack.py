"""MiniStack's server, and the SAM CLI pointed at it."""

import json
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from infra.loopback import stay_on_loopback
from infra.templates import ROOT
from pagepith.cloud.aws.clients import forget_clients

Found = TypeVar("Found")
_LONGEST_WAIT = 180


class CheckError(Exception):
    pass


def wait_for(what: str, look: Callable[[], Found | None]) -> Found:
    deadline = time.monotonic() + _LONGEST_WAIT
    while not (found := look()):
        if time.monotonic() > deadline:
            raise CheckError(f"waited {_LONGEST_WAIT} s for {what}")
        time.sleep(0.3)
    return found


@contextmanager
def ministack(program: Path, scratch: Path, log: Path) -> Iterator[str]:
    """Gives its address. While it is open, this process's AWS clients talk to it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    stay_on_loopback(endpoint := f"http://127.0.0.1:{port}")
    forget_clients()
    settings = {
        "BIND_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "LAMBDA_EXECUTOR": "local",
        # Each of these would listen on a port of its own.
        "SFTP_ENABLED": "0",
        "IOT_MTLS_ENABLED": "0",
        "TMPDIR": str(scratch),
        # The functions must find pagepith in their layer, and not in this checkout.
        "PYTHONPATH": "",
    }
    with log.open("wb") as output:
        server = subprocess.Popen(
            [program.absolute()],
            cwd=scratch,
            env={**os.environ, **settings},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        wait_for("MiniStack to start", lambda: _is_listening(port))
        yield endpoint
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()
        stay_on_loopback()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass(frozen=True)
class Sam:
    program: Path
    home: Path
    log: Path

    def deploy(self, template: Path, parameters: Mapping[str, str]) -> None:
        given = [f"{name}={value}" for name, value in parameters.items()]
        self._run(
            "deploy",
            "--template-file",
            str(template),
            "--no-confirm-changeset",
            "--parameter-overrides",
            *given,
        )

    def _run(self, *arguments: str) -> None:
        # A recent date here stops its weekly search for a newer version.
        self.home.mkdir(exist_ok=True)
        (self.home / "metadata.json").write_text(json.dumps({"lastVersionCheck": time.time()}))
        # The repository's own settings, without the answers that `make deploy` saves for a real account.
        config = self.home / "samconfig.toml"
        config.write_bytes(subprocess.check_output(["git", "show", "HEAD:samconfig.toml"], cwd=ROOT))
        with self.log.open("ab") as output:
            done = subprocess.run(
                [self.program.absolute(), *arguments, "--config-file", config],
                cwd=self.home,
                env={**os.environ, "__SAM_CLI_APP_DIR": str(self.home), "PYTHONPATH": ""},
                stdout=output,
                stderr=output,
            )
        if done.returncode:
            raise CheckError(f"sam {arguments[0]} failed:\n{self.log.read_text()[-3000:]}")
