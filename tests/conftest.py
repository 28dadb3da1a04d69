"""Before any test imports anything: no AWS account, no metadata service and no telemetry can be reached."""

import os

from infra.loopback import stay_on_loopback

stay_on_loopback()
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_make_parametrize_id(val, argname):
    """Gzipped bytes hold the time, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None
