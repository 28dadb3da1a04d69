"""Keeps a sqlite-vec index equal to the chunks of a crawl, a batch or an export.

pagepith crawl https://docs.example/ --output-dir site --format chunks
python examples/update_index.py site index.sqlite "how do I retry?"
"""

import json
import re
import subprocess
import sys
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import closing

import apsw  # many builds of Python's own sqlite3 cannot load an extension
import sqlite_vec

DIMENSIONS = 256


def embed(text: str) -> bytes:
    """Counts words by their hashes, so that the example needs no model. Put a real one here."""
    vector = [1e-6] * DIMENSIONS
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    return bytes(sqlite_vec.serialize_float32(vector))


def open_index(path: str) -> apsw.Connection:
    index = apsw.Connection(path)
    index.enable_load_extension(True)
    index.load_extension(sqlite_vec.loadable_path())
    index.execute(f"""
        CREATE TABLE IF NOT EXISTS chunks (id TEXT PRIMARY KEY, text TEXT, fields TEXT);
        CREATE TABLE IF NOT EXISTS applied (run INTEGER);
        CREATE VIRTUAL TABLE IF NOT EXISTS vectors
            USING vec0(id TEXT PRIMARY KEY, embedding FLOAT[{DIMENSIONS}] DISTANCE_METRIC=cosine);
    """)
    return index


def apply(index: apsw.Connection, lines: Iterable[bytes]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in lines:
        fields = json.loads(line)
        op, run, chunk_id, text = (fields.pop(name, None) for name in ("op", "run", "id", "text"))
        del fields["since"]
        counts[op] += 1
        if op == "update":
            index.execute("UPDATE chunks SET fields = ? WHERE id = ?", (json.dumps(fields), chunk_id))
            continue
        for table in ("chunks", "vectors"):
            index.execute(f"DELETE FROM {table} WHERE id = ?", (chunk_id,))
        if op == "upsert":
            index.execute("INSERT INTO chunks VALUES (?, ?, ?)", (chunk_id, text, json.dumps(fields)))
            index.execute("INSERT INTO vectors VALUES (?, ?)", (chunk_id, embed(text)))
    if counts:
        index.execute("INSERT INTO applied VALUES (?)", (run,))
    return counts


def update(index: apsw.Connection, folder: str) -> Counter[str]:
    """Asks for the changes since the run that was last applied, so it does no harm to have missed some."""
    since = index.execute("SELECT coalesce(max(run), 0) FROM applied").get
    command = [sys.executable, "-m", "pagepith", "changes", folder, "--since", str(since)]
    # One transaction: the run is noted only with all of its changes.
    with index, subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        counts = apply(index, process.stdout or ())
        if process.wait():
            raise SystemExit(process.returncode)
    return counts


def search(index: apsw.Connection, query: str) -> list[tuple[str, str]]:
    """The address and text of the nearest chunks."""
    rows = index.execute(
        """SELECT fields ->> 'url', text FROM vectors JOIN chunks USING (id)
        WHERE embedding MATCH ? AND k = 3 ORDER BY distance""",
        (embed(query),),
    )
    return [(str(url), str(text)) for url, text in rows]


if __name__ == "__main__":
    folder, path, *queries = sys.argv[1:]
    with closing(open_index(path)) as index:
        print(dict(update(index, folder)))
        for query in queries:
            for url, text in search(index, query):
                print(url, repr(text[:80]))
