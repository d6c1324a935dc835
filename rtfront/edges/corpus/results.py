"""What a task makes of one recording."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

import msgspec

from rtfront.edges.audio.recordings import Recording

Row = dict[str, Any]


class Result(msgspec.Struct):
    """A recording's rows, kept packed so that they are small in memory, on a wire and on disk."""

    summary: Row = {}
    chunks: list[bytes] = []

    def add(self, rows: list[Row]) -> None:
        self.chunks.append(zlib.compress(msgspec.msgpack.encode(rows), level=1))

    def rows(self) -> Iterator[Row]:
        for chunk in self.chunks:
            yield from msgspec.msgpack.decode(zlib.decompress(chunk))


Finished = tuple[Recording, Result]


class Task(Protocol):
    """The work to do on each recording. It can be pickled, and its attributes are its settings."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The keys of its rows, in order."""

    def __call__(self, recording: Recording) -> Result:
        """Runs on a worker."""

    def finish(self, results: Iterable[Finished]) -> Iterable[Finished]:
        """Runs at home, for what needs every recording."""
