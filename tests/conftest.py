"""Before any test imports anything: no AWS account, no metadata service and no telemetry can be reached."""

import gc
import os

from infra.loopback import stay_on_loopback

stay_on_loopback()
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_configure():
    """With torch and moto loaded, a full garbage collection takes most of a second."""
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


def pytest_make_parametrize_id(val, argname):
    """Gzipped bytes hold the time, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None
