"""Keeps the results of a run as they come, so that the same run can go on after an interruption."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.corpus.results import Result, Task
from rtfront.errors import Error

# The lock is held to the end, so that two runs can't share an output.
_SET_UP = """
    PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;
    BEGIN EXCLUSIVE; CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result BLOB); COMMIT;
"""


class Journal:
    """A result counts only while the version, the settings and the files are as they were."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._keys: dict[Recording, bytes] = {}

    def resume(self, task: Task, recordings: list[Recording]) -> set[Recording]:
        """Starts keeping the task's results, and returns the recordings that have one already."""
        from importlib.metadata import version

        self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        run = version("rtfront"), vars(task), _stamp(task.model)
        # Taken before the work: a file that changes meanwhile is done again next time.
        for recording in recordings:
            state = run, recording, _stamp(recording.sound), _stamp(recording.textgrid)
            self._keys[recording] = hashlib.sha256(ascii(state).encode()).digest()
        kept = {key for (key,) in self._database.execute("SELECT key FROM results")}
        return {recording for recording in recordings if self._keys[recording] in kept}

    def read(self, recording: Recording) -> Result:
        query = "SELECT result FROM results WHERE key = ?"
        (packed,) = self._database.execute(query, [self._keys[recording]]).fetchone()
        return msgspec.msgpack.decode(packed, type=Result)

    def write(self, recording: Recording, result: Result) -> None:
        entry = self._keys[recording], msgspec.msgpack.encode(result)
        self._database.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", entry)


@contextmanager
def open_journal(path: Path, output: Path) -> Iterator[Journal]:
    """The journal at `path`, which stays only if the `with` is cut off and it holds results."""
    path.parent.mkdir(parents=True, exist_ok=True)
    worth_keeping = True
    try:
        with closing(_connect(path)) as database:
            try:
                yield Journal(database)
                worth_keeping = False
            except BaseException:
                worth_keeping = any(database.execute("SELECT 1 FROM results LIMIT 1"))
                raise
    except sqlite3.Error as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise Error(
                f"Another run is writing {output}. Wait for it, or choose another output."
            ) from None
        worth_keeping = error.sqlite_errorname != "SQLITE_CORRUPT" and os.path.getsize(path) > 0
        raise Error(
            f"{output} can't be written: {error}. Make room on its disk, and run again."
        ) from None
    finally:
        if not worth_keeping:
            path.unlink(missing_ok=True)


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=0, isolation_level=None)
    try:
        database.executescript(_SET_UP)
    except sqlite3.Error as error:
        database.close()
        if error.sqlite_errorname not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise
        path.unlink()
        return _connect(path)
    return database


def _stamp(path: Path | None) -> tuple[int, int] | None:
    if path is None or not os.path.exists(path):
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns
