"""Keeps the results of a run as they come, so that the same run can go on after an interruption."""

import hashlib
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.corpus.results import Result, Task

# Before each result: its key, its length and its checksum.
_HEADER = struct.Struct("<32sQI")


class Journal:
    """A result counts only while the version, the settings and the files are as they were."""

    def __init__(self, file: BinaryIO, task: Task, model: Path | None) -> None:
        from importlib.metadata import version

        self._file = file
        self._run = (version("rtfront"), vars(task), _stamp(model))
        self._keys: dict[Recording, bytes] = {}
        self._places: dict[bytes, tuple[int, int]] = {}
        size, sound_part = file.seek(0, os.SEEK_END), file.seek(0)
        while len(header := file.read(_HEADER.size)) == _HEADER.size:
            key, length, checksum = _HEADER.unpack(header)
            if length > size or zlib.crc32(key + file.read(length)) != checksum:
                break
            self._places[key] = (sound_part + _HEADER.size, length)
            sound_part = file.tell()
        file.truncate(sound_part)

    def __contains__(self, recording: Recording) -> bool:
        return self._key(recording) in self._places

    def read(self, recording: Recording) -> Result:
        start, length = self._places[self._key(recording)]
        self._file.seek(start)
        return msgspec.msgpack.decode(self._file.read(length), type=Result)

    def write(self, recording: Recording, result: Result) -> None:
        key, packed = self._key(recording), msgspec.msgpack.encode(result)
        self._file.write(_HEADER.pack(key, len(packed), zlib.crc32(key + packed)) + packed)
        self._file.flush()

    def _key(self, recording: Recording) -> bytes:
        # Taken once, before the work: a file that changes meanwhile is done again next time.
        if recording not in self._keys:
            state = (self._run, recording, _stamp(recording.sound), _stamp(recording.textgrid))
            self._keys[recording] = hashlib.sha256(ascii(state).encode()).digest()
        return self._keys[recording]


@contextmanager
def open_journal(path: Path, task: Task, model: Path | None) -> Iterator[Journal]:
    """The journal at `path`, which stays only if the `with` is cut off and it holds results."""
    path.parent.mkdir(parents=True, exist_ok=True)
    ended = False
    try:
        with path.open("a+b") as file:
            yield Journal(file, task, model)
        ended = True
    finally:
        if path.exists() and (ended or path.stat().st_size == 0):
            path.unlink()


def _stamp(path: Path | None) -> tuple[int, int] | None:
    if path is None or not os.path.exists(path):
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns
