"""What an unfinished scan has judged so far: hashes and results, never text."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from tellmark.errors import TellmarkError
from tellmark.schema import Report
from tellmark.storage import cache_folder


class Record:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        # A killed process loses nothing in this mode, and no result waits for the disk.
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, report TEXT)"
        )

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM results").fetchone()[0])

    def get(self, key: str) -> Report | None:
        row = self._database.execute("SELECT report FROM results WHERE key = ?", [key]).fetchone()
        return Report.model_validate_json(row[0]) if row else None

    def put(self, key: str, report: Report) -> None:
        # A restatement says all that its text says.
        stored = report.model_dump_json(
            exclude={"paragraphs": {"__all__": {"deep": {"restatement"}}}}
        )
        self._database.execute("REPLACE INTO results VALUES (?, ?)", [key, stored])


@contextmanager
def open_record(run: object) -> Iterator[Record]:
    """`run` holds all that decides the results. The record is deleted when the run finishes."""
    path = (
        cache_folder() / "scans" / f"{hashlib.sha256(ascii(run).encode()).hexdigest()[:24]}.sqlite"
    )
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        with closing(sqlite3.connect(path, isolation_level=None, timeout=30)) as database:
            yield Record(database)
    except sqlite3.Error as error:
        raise TellmarkError(
            "record_failed",
            f"Progress could not be saved in {path}: {error}. Free space, or delete it.",
        ) from error
    path.unlink(missing_ok=True)
