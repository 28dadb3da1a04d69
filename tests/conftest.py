"""Before any test imports anything: no AWS account, no metadata service and no telemetry can be reached."""

import os

from infra.loopback import stay_on_loopback

stay_on_loopback()
os.environ.setdefault("OMP_NUM_THREADS", "1")
