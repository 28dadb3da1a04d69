"""Ends a command as `kill -9` would, at a chosen write."""

import os
import sys
import warnings

from pagepith.cli.main import main

_WRITES = {
    "execute",
    "executescript",
    "write",
    "writelines",
    "replace",
    "truncate",
    "unlink",
    "close",
    "__exit__",
}
_KILLED = 99


def was_killed(command, at_write):
    """Runs it in a child process. False if it ended before that write."""

    def count(frame, event, called):
        nonlocal at_write
        is_write = event == "c_call" and called.__name__ in _WRITES
        if is_write and not isinstance(getattr(called, "__self__", None), str | bytes):
            at_write -= 1
            if at_write < 0:
                os._exit(_KILLED)

    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child:
        try:
            sys.setprofile(count)
            os._exit(main(command))
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 3, _KILLED)
    return status == _KILLED
