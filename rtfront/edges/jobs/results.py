"""The work to do on each recording, and what comes of it."""

import pickle
import tempfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.tables.atomic import writing
from rtfront.edges.tables.formats import Row, table_rows

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Result(msgspec.Struct):
    """A recording's rows, kept packed so that they are small in memory, on a wire and on disk."""

    summary: Row = {}
    chunks: list[bytes] = []

    def add(self, rows: list[Row]) -> None:
        self.chunks.append(zlib.compress(msgspec.msgpack.encode(rows), level=1))

    def batches(self) -> Iterator[list[Row]]:
        return (msgspec.msgpack.decode(zlib.decompress(chunk)) for chunk in self.chunks)

    def rows(self) -> Iterator[Row]:
        return (row for rows in self.batches() for row in rows)


Finished = tuple[Recording, Result]


class Task(ABC):
    """It is pickled for the workers, and its attributes are its settings."""

    columns: tuple[str, ...]
    model: Path | None = None

    def plan(self, recordings: list[Recording], executor: "Executor | None") -> None:  # noqa: B027
        """Settles what must be the same for every recording, before any is done."""

    @abstractmethod
    def __call__(self, recording: Recording) -> Result:
        """Runs on a worker."""

    def finish(self, results: Iterable[Finished]) -> Iterable[Finished]:
        """Adds what depends on other recordings' rows."""
        return results

    def text(self, format: str, result: Result) -> Iterable[bytes]:
        """One recording's part of a file, in pieces."""
        return (table_rows(format, self.columns, rows) for rows in result.batches())

    def describe(self, summary: Row) -> str:
        """A line for the user about one recording, or nothing."""
        return ""


@contextmanager
def spooled(results: Iterable[Finished]) -> Iterator[Callable[[], Iterator[Finished]]]:
    """Lets results wait on disk. Each call of what it gives goes through them again."""
    with tempfile.SpooledTemporaryFile(max_size=1 << 24) as file:
        for finished in results:
            with writing("A temporary file (see TMPDIR)"):
                pickle.dump(finished, file)
        end = file.tell()

        def replay() -> Iterator[Finished]:
            file.seek(0)
            while file.tell() < end:
                yield pickle.load(file)

        yield replay
