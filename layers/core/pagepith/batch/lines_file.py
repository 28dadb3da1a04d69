"""A batch's results as the lines of one file."""

import os
from pathlib import Path

from pagepith.batch.ledger import Ledger, Version

_COPIED_AT_ONCE = 1 << 20


class LinesFile:
    def __init__(self, path: Path, header: str, ledger: Ledger) -> None:
        self._path, self._header, self._ledger = path, header.encode(), ledger
        self._compacted = path.with_name(".pagepith-compacted")
        self._take_compacted()
        # After a kill either may be ahead, so the file and the ledger are cut back to what both have.
        path.touch()
        ledger.execute("DELETE FROM done WHERE line_end > ?", (path.stat().st_size,))
        (end,) = ledger.execute("SELECT coalesce(max(line_end), 0) FROM done").fetchone()
        os.truncate(path, end)
        if not end:
            path.write_bytes(self._header)

    def has(self, source: str) -> bool:
        return True

    def add(self, source: str, version: Version, lines: str) -> None:
        data = lines.encode()
        with self._path.open("ab") as file:
            file.write(data)
            end = file.tell()
        self._ledger.enter(source, version, end - len(data), end)

    def finish(self) -> None:
        """Takes out the lines of pages that were done again."""
        ledger = self._ledger
        size, unplaced = ledger.execute(
            "SELECT sum(line_end - line_start), sum(line_start IS NULL) FROM done"
        ).fetchone()
        # Version 1 of the ledger does not say where a line starts. There, a page's later line counts.
        if size is None or unplaced or len(self._header) + size == self._path.stat().st_size:
            return
        with ledger.transaction(), self._path.open("rb") as old, self._compacted.open("wb") as new:
            new.write(self._header)
            places = ledger.execute(
                "SELECT rowid, line_start, line_end FROM done ORDER BY line_end"
            ).fetchall()
            for row, start, end in places:
                moved = new.tell(), new.tell() + end - start, row
                old.seek(start)
                for position in range(start, end, _COPIED_AT_ONCE):
                    new.write(old.read(min(_COPIED_AT_ONCE, end - position)))
                ledger.execute("UPDATE done SET line_start = ?, line_end = ? WHERE rowid = ?", moved)
            ledger.execute("UPDATE run SET is_compacting = 1")
        self._take_compacted()

    def _take_compacted(self) -> None:
        """Once the ledger has `is_compacting`, the copy replaces the file, in the next run if need be."""
        if self._ledger.execute("SELECT is_compacting FROM run").fetchone()[0] and self._compacted.exists():
            self._compacted.replace(self._path)
        self._ledger.execute("UPDATE run SET is_compacting = 0")
        self._compacted.unlink(missing_ok=True)
