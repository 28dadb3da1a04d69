"""What an index must change to equal `chunks.jsonl`.

The ledger notes in which run each chunk was added, and in which it last changed or went. So the changes
since any run can be told, and applying some of them twice does no harm.
"""

import json
import time
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path

from pagepith.batch.ledger import Ledger, OutputError
from pagepith.batch.page_files import write_whole

CHUNKS_NAME, CHANGES_NAME = "chunks.jsonl", "changes.jsonl"
CHANGES_VERSION = 1


class Changes:
    def __init__(self, folder: Path, ledger: Ledger) -> None:
        self._folder, self._ledger = folder, ledger
        self._counts = Counter({"upsert": 0, "update": 0, "delete": 0})

    @property
    def summary(self) -> str:
        return ", ".join(f"{count:,} to {op}" for op, count in self._counts.items())

    def publish(self) -> None:
        """Writes the changes since the last run that got this far."""
        (since,) = self._ledger.execute(
            "SELECT coalesce(max(run), 0) FROM runs WHERE is_published"
        ).fetchone()
        write_whole(self._folder / CHANGES_NAME, self.since(since), self._folder)
        self._ledger.execute("UPDATE runs SET is_published = 1 WHERE run > ?", (since,))

    def since(self, since: int) -> Iterator[str]:
        execute = self._ledger.execute
        if since and not execute("SELECT 1 FROM runs WHERE run = ?", (since,)).fetchone():
            raise OutputError(f"{since} is no run of {self._folder}: empty the index, and begin again from 0")
        self._note_changes()
        (run,) = execute("SELECT max(run) FROM runs").fetchone()
        changed = execute(
            """SELECT id, added_in, line_start FROM chunks LEFT JOIN lines USING (id)
            WHERE changed_in > ? ORDER BY line_start""",
            (since,),
        )
        with (self._folder / CHUNKS_NAME).open("rb") as file:
            for chunk_id, added_in, start in changed:
                op, fields = "delete", {}
                if start is not None:
                    file.seek(start)
                    op, fields = "upsert" if added_in > since else "update", json.loads(file.readline())
                    del fields["schema_version"]
                if op == "update":
                    del fields["text"]
                self._counts[op] += 1
                line = {
                    "schema_version": CHANGES_VERSION,
                    "since": since,
                    "run": run,
                    "op": op,
                    "id": chunk_id,
                }
                yield json.dumps(line | fields, ensure_ascii=False)

    def redo_pages_that_share_ids(self) -> None:
        """Before version 3 of the ledger, two pages with one canonical address could share ids."""
        if self._ledger.execute("SELECT 1 FROM done WHERE page_id IS NULL").fetchone():
            for source in self._read_lines():
                self._ledger.mark_stale(source)

    def _read_lines(self) -> set[str]:
        """Fills the table `lines`. Returns the pages that have an id in common."""
        execute, sharing, start = self._ledger.execute, set(), 0
        execute("DROP TABLE IF EXISTS temp.lines")
        execute("CREATE TEMP TABLE lines (id TEXT PRIMARY KEY, source TEXT, digest BLOB, line_start INTEGER)")
        with self._ledger.transaction(), (self._folder / CHUNKS_NAME).open("rb") as file:
            for line in file:
                try:
                    chunk = json.loads(line)
                    row = chunk["id"], chunk["source"], blake2b(line, digest_size=8).digest(), start
                except (ValueError, LookupError, TypeError):
                    raise OutputError(
                        f"{file.name} was edited: delete it, and run the command again"
                    ) from None
                if not execute("INSERT OR IGNORE INTO lines VALUES (?, ?, ?, ?)", row).rowcount:
                    sharing |= {row[1], *execute("SELECT source FROM lines WHERE id = ?", row[:1]).fetchone()}
                start += len(line)
        return sharing

    def _note_changes(self) -> None:
        """An id follows from a chunk's text, so a known id with another digest has only other fields."""
        self._read_lines()
        execute = self._ledger.execute
        # A time, and not a count, so that a run of another folder is not taken for one of this.
        (run,) = execute(
            "SELECT max(coalesce(max(run), 0) + 1, ?) FROM runs", (time.time_ns() // 10**6,)
        ).fetchone()
        with self._ledger.transaction():
            changed = execute(
                """INSERT INTO chunks SELECT id, digest, :run, :run FROM lines WHERE true
                ON CONFLICT (id) DO UPDATE SET
                    digest = excluded.digest, changed_in = :run, added_in = coalesce(added_in, :run)
                WHERE digest IS NOT excluded.digest""",
                {"run": run},
            ).rowcount
            gone = execute(
                """UPDATE chunks SET digest = NULL, added_in = NULL, changed_in = ?
                WHERE digest IS NOT NULL AND id NOT IN (SELECT id FROM lines)""",
                (run,),
            ).rowcount
            if changed or gone:
                execute("INSERT INTO runs VALUES (?, 0)", (run,))
