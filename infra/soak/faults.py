"""Imported by each worker before its handler, to make its calls to AWS throttle, stall or kill it.

Faults strike while the file that $SOAK_FAULTS names exists, and each adds a line to it.
"""

import os
import random
import signal
import time
from pathlib import Path
from typing import Any

from botocore.client import BaseClient
from botocore.exceptions import ClientError

import infra.soak.poison  # noqa: F401

THROTTLED_SHARE = 0.01
STALLED_SHARE = 0.01
STALL_SECONDS = 0.4

_tally = Path(os.environ["SOAK_FAULTS"])
_random = random.Random(f"{os.environ['SOAK_SEED']} {_tally.stat().st_size if _tally.exists() else 0}")
_calls_to_live = _random.randint(1, int(os.environ["SOAK_LONGEST_LIFE"]))
_call = BaseClient._make_api_call


def _strike(fault: str) -> bool:
    try:
        descriptor = os.open(_tally, os.O_WRONLY | os.O_APPEND)
    except FileNotFoundError:
        return False
    with os.fdopen(descriptor, "w") as tally:
        tally.write(f"{fault}\n")
    return True


def _unreliable_call(client: BaseClient, operation: str, parameters: dict[str, Any]) -> Any:
    global _calls_to_live
    # Raised past botocore's retries, as when those have run out.
    if _random.random() < THROTTLED_SHARE and _strike("throttled calls"):
        raise ClientError({"Error": {"Code": "SlowDown", "Message": "injected"}}, operation)
    if operation == "PutObject" and _random.random() < STALLED_SHARE and _strike("stalled writes"):
        time.sleep(STALL_SECONDS)
    answer = _call(client, operation, parameters)
    _calls_to_live -= 1
    if _calls_to_live <= 0 and _strike("killed workers"):
        os.kill(os.getpid(), signal.SIGKILL)
    return answer


BaseClient._make_api_call = _unreliable_call
