import os
import socket
import sys
from contextlib import ExitStack
from functools import cache, lru_cache
from types import SimpleNamespace

import boto3
import botocore.session
import pytest

from infra.local.aws import LoopbackServer
from infra.local.stack import LocalStack
from pagepith.cloud.aws import clients
from pagepith.scoring import bundle
from tests.cloud.harness import ALL_FINAL, Harness

_LOADER = cache(botocore.session.create_loader)
_SESSION = lru_cache(32)(bundle._open_session)
_CLIENTS = {}


def _client(service, config):
    """One for each environment, which holds the endpoint and the credentials."""
    environment = {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
    if (key := repr((service, vars(config), sorted(environment.items())))) not in _CLIENTS:
        _CLIENTS[key] = boto3.Session().client(service, config=config)
    return _CLIENTS[key]


@pytest.fixture(autouse=True)
def _read_constants_once(monkeypatch):
    """Every stack makes new extractors and some new clients, from the same files."""
    monkeypatch.setattr(botocore.session, "create_loader", _LOADER)
    monkeypatch.setattr(bundle, "_open_session", _SESSION)


@pytest.fixture(scope="session")
def aws_port():
    """The same for every stack, so that they can share their clients. Bound, so that nothing else gets it."""
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        if sys.platform != "linux":  # Only Linux lets a server bind it beside this socket.
            reserved.close()
        yield port


@pytest.fixture
def deploy(aws_port, monkeypatch):
    """Call it with stack parameters to get a Harness."""
    monkeypatch.setattr(clients, "_session", cache(lambda: SimpleNamespace(client=_client)))
    with ExitStack() as stacks:
        yield lambda parameters: Harness(stacks.enter_context(LocalStack(parameters, ports=(aws_port, 0))))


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
