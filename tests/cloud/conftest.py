from contextlib import ExitStack
from functools import cache, lru_cache

import botocore.session
import pytest

from infra.local.aws import LoopbackServer
from infra.local.stack import LocalStack
from pagepith.scoring import bundle
from tests.cloud.harness import ALL_FINAL, Harness

_LOADER = cache(botocore.session.create_loader)
_SESSION = lru_cache(32)(bundle._open_session)


@pytest.fixture(autouse=True)
def _read_constants_once(monkeypatch):
    """Every stack makes new clients and extractors, from the same service models and ONNX files."""
    monkeypatch.setattr(botocore.session, "create_loader", _LOADER)
    monkeypatch.setattr(bundle, "_open_session", _SESSION)


@pytest.fixture
def deploy():
    """Call it with stack parameters to get a Harness."""
    with ExitStack() as stacks:
        yield lambda parameters: Harness(stacks.enter_context(LocalStack(parameters)))


@pytest.fixture
def aws(deploy):
    return deploy(ALL_FINAL)


@pytest.fixture
def serve():
    """Call it with a WSGI application to get its address on loopback."""
    with ExitStack() as servers:

        def start(application):
            server = LoopbackServer(application)
            servers.callback(server.stop)
            return server.url

        yield start
