from contextlib import ExitStack

import pytest

from infra.local.aws import LoopbackServer
from infra.local.stack import LocalStack
from tests.cloud.harness import ALL_FINAL, Harness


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
