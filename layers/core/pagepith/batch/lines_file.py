"""A batch's results as the lines of one file."""

import os
from collections.abc import Iterable
from pathlib import Path

from pagepith.batch.ledger import Done, Ledger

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
        self._place_lines()
        self._add_columns()

    def has(self, source: str) -> bool:
        return True

    def add(self, source: str, done: Done, lines: str) -> None:
        data = lines.encode()
        with self._path.open("ab") as file:
            file.write(data)
            end = file.tell()
        self._ledger.enter(source, done, end - len(data), end)

    def remove(self, sources: Iterable[str]) -> None:
        for source in sources:
            self._ledger.forget(source)

    def finish(self) -> None:
        """Takes out the lines of pages that were done again or removed."""
        (size,) = self._ledger.execute("SELECT coalesce(sum(line_end - line_start), 0) FROM done").fetchone()
        if len(self._header) + size != self._path.stat().st_size:
            self._compact()

    def _place_lines(self) -> None:
        """Version 1 of the ledger says only where a page's one line ends."""
        query = "SELECT line_end, rowid FROM done WHERE line_start IS NULL"
        if unplaced := dict(self._ledger.execute(query).fetchall()):
            with self._ledger.transaction(), self._path.open("rb") as file:
                for line in file:
                    place = file.tell() - len(line), unplaced.get(file.tell())
                    self._ledger.execute("UPDATE done SET line_start = ? WHERE rowid = ?", place)

    def _add_columns(self) -> None:
        """An earlier release's CSV lacks the last columns. Its rows get empty cells."""
        with self._path.open("rb") as file:
            added = self._header.count(b",") - file.readline().count(b",") if self._header else 0
        if added > 0:
            self._compact(b"," * added + b"\r\n")

    def _compact(self, row_end: bytes = b"") -> None:
        """`row_end` replaces the line break of each CSV row."""
        ledger = self._ledger
        with ledger.transaction(), self._path.open("rb") as old, self._compacted.open("wb") as new:
            new.write(self._header)
            places = ledger.execute(
                "SELECT rowid, line_start, line_end FROM done ORDER BY line_end"
            ).fetchall()
            for row, start, end in places:
                new_start, copied_end = new.tell(), end - len(b"\r\n") if row_end else end
                old.seek(start)
                for position in range(start, copied_end, _COPIED_AT_ONCE):
                    new.write(old.read(min(_COPIED_AT_ONCE, copied_end - position)))
                new.write(row_end)
                moved = new_start, new.tell(), row
                ledger.execute("UPDATE done SET line_start = ?, line_end = ? WHERE rowid = ?", moved)
            ledger.execute("UPDATE run SET is_compacting = 1")
        self._take_compacted()

    def _take_compacted(self) -> None:
        """Once the ledger has `is_compacting`, the copy replaces the file, in the next run if need be."""
        if self._ledger.execute("SELECT is_compacting FROM run").fetchone()[0] and self._compacted.exists():
            self._compacted.replace(self._path)
        self._ledger.execute("UPDATE run SET is_compacting = 0")
        self._compacted.unlink(missing_ok=True)
