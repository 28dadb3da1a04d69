import subprocess
import sys

import pytest

from pagepith.sites.store import FolderStore

WRITER = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pagepith.sites.store import FolderStore

store = FolderStore(sys.argv[1])
with ThreadPoolExecutor(3) as pool:
    list(pool.map(lambda _: store.update("daily.test", lambda text: str(int(text or 0) + 1)), range(60)))
"""
DYING_WRITER = """
import os, sys
from pagepith.sites.store import FolderStore

FolderStore(sys.argv[1]).update("daily.test", lambda _: os._exit(9))
"""


def test_processes_and_threads_lose_no_update(tmp_path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert FolderStore(tmp_path).load("daily.test") == "180"


def test_a_writer_that_dies_leaves_the_profile_and_frees_the_lock(tmp_path):
    store = FolderStore(tmp_path)
    store.update("daily.test", lambda _: "first")
    assert subprocess.run([sys.executable, "-c", DYING_WRITER, tmp_path]).returncode == 9
    store.update("daily.test", lambda text: f"{text}, second")
    assert store.load("daily.test") == "first, second"


@pytest.mark.parametrize("site", ["../outside", "..", "a/b", "x" * 400, "пример.test", "nul\0"])
def test_any_name_stays_inside_the_folder(tmp_path, site):
    store = FolderStore(tmp_path / "profiles")
    store.update(site, lambda _: "mine")
    assert (store.load(site), store.load(site + "_")) == ("mine", None)
    assert [path.parent for path in tmp_path.rglob("*.json")] == [store.folder]
