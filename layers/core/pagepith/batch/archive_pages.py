"""Which of an output folder's pages came from which `--archive-dir`, and which of them have gone."""

import os
from pathlib import Path

from pagepith.batch.items import Failure
from pagepith.batch.ledger import Ledger

_TABLES = ("done", "filtered")
_ALL = "(SELECT source, checksum, archive FROM done UNION ALL SELECT source, checksum, archive FROM filtered)"


class ArchivePages:
    """A run removes and replaces only the pages of its own archive."""

    def __init__(self, ledger: Ledger, archive: Path, output: Path, is_only_archive: bool) -> None:
        self._execute = execute = ledger.execute
        archive = archive.resolve()
        # Either path identifies it, so the output can move alone or together with the archive.
        paths = os.fsencode(archive), os.fsencode(os.path.relpath(archive, output.resolve()))
        with ledger.transaction():
            query = (
                "SELECT archive FROM archives WHERE path = ?1 OR path_from_output = ?2 ORDER BY path != ?1"
            )
            (known,) = execute(query, paths).fetchone() or (None,)
            self.number = execute("REPLACE INTO archives VALUES (?, ?, ?)", (known, *paths)).lastrowid
            for table in _TABLES if is_only_archive else ():
                execute(f"UPDATE {table} SET archive = ?", (self.number,))
        execute("CREATE TEMP TABLE found (source TEXT PRIMARY KEY)")
        self._has_unplaced = self.unplaced() > 0

    def unplaced(self) -> int:
        """How many pages are from before version 3 of the ledger, and in no archive that was read since."""
        return int(self._execute("SELECT count(*) FROM done WHERE archive IS NULL").fetchone()[0])

    def claim_file(self, name: str) -> None:
        """The unplaced pages of a file of this name are this archive's."""
        if self._has_unplaced:
            self._execute(
                """UPDATE done SET archive = ?1
                WHERE archive IS NULL AND (source = ?2 OR source > ?2 || '/' AND source < ?2 || '0')""",
                (self.number, name),
            )

    def clash(self, source: str, checksum: int) -> Failure | None:
        """A failure, if another archive gave another page this name."""
        query = f"""SELECT path FROM {_ALL} JOIN archives USING (archive)
            WHERE source = ? AND checksum != ? AND archive != ?"""
        if not (other := self._execute(query, (source, checksum, self.number)).fetchone()):
            return None
        return Failure(
            source,
            "name_taken",
            f"another page of this name came from {os.fsdecode(other[0])}: use another --output-dir, "
            "or --only-archive if this archive replaces that one",
        )

    def own_id(self, page_id: str, source: str) -> str:
        """Another archive may hold another capture of the same address."""
        query = "SELECT 1 FROM done WHERE page_id = ? AND source != ? AND archive != ?"
        is_taken = self._execute(query, (page_id, source, self.number)).fetchone()
        return f"{page_id}#archive-{self.number}" if is_taken else page_id

    def found(self, source: str) -> None:
        self._execute("REPLACE INTO found VALUES (?)", (source,))
        for table in _TABLES:
            self._execute(
                f"UPDATE {table} SET archive = ?1 WHERE source = ?2 AND archive != ?1", (self.number, source)
            )

    def failed(self, failure: Failure) -> None:
        """The pages in a folder or a file that cannot be opened are not known to have gone."""
        if failure.code == "unreadable":
            self._execute(
                f"""REPLACE INTO found SELECT source FROM {_ALL}
                WHERE source > ?1 || '/' AND source < ?1 || '0' OR ?1 = '.'""",
                (failure.source,),
            )

    def stale(self, is_complete: bool) -> list[str]:
        """The pages that failed and, if the whole archive was read, those that it no longer has."""
        query = f"""SELECT source FROM {_ALL}
            WHERE archive = ? AND source NOT IN found AND (? OR source IN (SELECT source FROM failed))"""
        return list(dict.fromkeys(source for (source,) in self._execute(query, (self.number, is_complete))))
