"""Keeps the results of a run as they come, so that the same run can go on after an interruption."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import msgspec

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.jobs.results import Result, Task
from rtfront.edges.jobs.runner import Outcomes, ordered_map
from rtfront.errors import Error
from rtfront.version import VERSION

# The lock is held to the end, so that two runs can't share an output.
_SET_UP = """
    PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;
    BEGIN EXCLUSIVE; CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result BLOB); COMMIT;
"""


def resuming_map(
    journal: sqlite3.Connection,
    task: Task,
    recordings: list[Recording],
    executor: Executor | None,
    say: Callable[[str], None],
) -> Outcomes:
    """Like `ordered_map`. A result is reused if the version, settings and files are unchanged."""
    journal.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
    run = VERSION, vars(task), _stamp(task.model)
    # Taken before the work: a file that changes meanwhile is done again next time.
    states = ((r, ascii((run, r, _stamp(r.sound), _stamp(r.textgrid)))) for r in recordings)
    keys = {recording: hashlib.sha256(state.encode()).digest() for recording, state in states}
    kept = {key for (key,) in journal.execute("SELECT key FROM results")}
    left = [recording for recording, key in keys.items() if key not in kept]
    if done := len(recordings) - len(left):
        say(f"Resuming: {done} of {len(recordings)} files were done before.")
    with closing(ordered_map(task, left, executor)) as new:
        for key in keys.values():
            if key in kept:
                [[packed]] = journal.execute("SELECT result FROM results WHERE key = ?", [key])
                yield msgspec.msgpack.decode(packed, type=Result)
                continue
            if isinstance(outcome := next(new), Result):
                entry = key, msgspec.msgpack.encode(outcome)
                journal.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", entry)
            yield outcome


@contextmanager
def open_journal(path: Path, output: Path) -> Iterator[sqlite3.Connection]:
    """The journal at `path`, which stays only if the `with` is cut off and it holds results."""
    path.parent.mkdir(parents=True, exist_ok=True)
    worth_keeping = True
    try:
        with closing(_connect(path)) as database:
            try:
                yield database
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


def _connect(path: Path, locked: bool = True) -> sqlite3.Connection:
    address = f"file:{quote(os.fsencode(path))}?nolock={int(not locked)}"
    database = sqlite3.connect(address, timeout=0, isolation_level=None, uri=True)
    try:
        database.executescript(_SET_UP)
    except sqlite3.Error as error:
        database.close()
        if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            path.unlink()
            return _connect(path, locked)
        if locked and not _has_locks(path.parent):
            return _connect(path, locked=False)
        raise
    return database


def _has_locks(folder: Path) -> bool:
    """Some network disks have none, and then even a file that nobody else knows seems busy."""
    path = folder / f".{os.urandom(8).hex()}.lock"
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.execute("PRAGMA schema_version")
    except sqlite3.Error:
        return False
    finally:
        path.unlink(missing_ok=True)
    return True


def _stamp(path: Path | None) -> tuple[int, int] | None:
    if path is None or not os.path.exists(path):
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns
