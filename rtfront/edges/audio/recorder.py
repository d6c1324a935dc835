"""Keeps a stream's sound in a WAV file, whose times are those of the stream's events."""

import os
import threading
import wave
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from queue import Queue
from typing import BinaryIO

import numpy as np

from rtfront.edges.audio.source import Audio, Gap, Item
from rtfront.errors import InputError

LARGEST_FILE = 2**32 - 2**16  # bytes of sound, since a WAV file counts them in 32 bits
_BLOCKS_WAITING = 500
_SYNC_SECONDS = 5  # of sound, which a power cut may cost


class Recorder:
    """Writes every channel, with silence where audio was lost. It never replaces a file.

    The file is whole after every block, so a crash costs none of it. When it can hold no more,
    the sound goes on in NAME-2.wav. A thread does the writing, so that a slow disk delays no event.
    """

    def __init__(self, path: Path, sample_rate: int) -> None:
        if path.suffix.lower() != ".wav":
            raise InputError(f"Can't record to {path}. Give a name that ends in .wav.")
        try:
            self._file: BinaryIO = path.open("xb")
        except FileExistsError:
            raise InputError(f"{path} exists. Record to another name, or delete it.") from None
        except OSError as error:
            raise InputError(
                f"Can't record to {path}: {error.strerror}. Choose another folder."
            ) from error
        self._path, self._rate = path, sample_rate
        self._items: Queue[Item | None] = Queue(_BLOCKS_WAITING)
        self._error: OSError | None = None
        self._writer = threading.Thread(target=self._write_until_closed, daemon=True)
        self._writer.start()

    def add(self, item: Item) -> None:
        self._raise_any_error()
        self._items.put(item)

    def close(self) -> None:
        self._items.put(None)
        self._writer.join()
        self._raise_any_error()

    def _raise_any_error(self) -> None:
        if self._error:
            raise InputError(
                f"Can't go on recording to {self._path}: {self._error.strerror}. "
                "The sound so far is kept. Make room, or record to another disk."
            ) from self._error

    # The rest runs on the writer's thread.

    def _write_until_closed(self) -> None:
        items = iter(self._items.get, None)
        blocks = self._blocks(items)
        try:
            block = next(blocks, None)
            if block is None:
                self._file.close()
                self._path.unlink()
            while block is not None:
                if (block := self._fill_file(block, blocks)) is not None:
                    self._file = self._next_file()
        except OSError as error:
            self._error = error
            for _ in items:  # so that `add` and `close` never wait for room
                pass

    def _blocks(self, items: Iterator[Item]) -> Iterator[np.ndarray]:
        """Bytes, by frame, channel and place in the sample."""
        lost = 0
        for item in items:
            if isinstance(item, Gap):
                lost += item.frames
            elif isinstance(item, Audio):
                block = _pcm(item.samples)
                for start in range(0, lost, self._rate):
                    yield np.zeros((min(lost - start, self._rate), *block.shape[1:]), np.uint8)
                lost = 0
                yield block

    def _fill_file(self, first: np.ndarray, rest: Iterator[np.ndarray]) -> np.ndarray | None:
        """Returns the block that did not fit, if any."""
        block: np.ndarray | None = first
        size = synced = 0
        with self._file, wave.open(self._file, "wb") as wav:
            wav.setparams((first.shape[1], first.shape[2], self._rate, 0, "NONE", ""))
            while block is not None and (size := size + block.size) <= LARGEST_FILE:
                wav.writeframes(block.tobytes())  # which brings the header up to date
                self._file.flush()
                if wav.tell() - synced >= _SYNC_SECONDS * self._rate:
                    synced = wav.tell()
                    os.fsync(self._file.fileno())
                block = next(rest, None)
        return block

    def _next_file(self) -> BinaryIO:
        names = (self._path.with_stem(f"{self._path.stem}-{number}") for number in count(2))
        return next(path for path in names if not path.exists()).open("xb")


def _pcm(samples: np.ndarray) -> np.ndarray:
    """16-bit samples stay as they are, and floats get 24 bits."""
    if samples.dtype.kind == "i":
        return samples[..., None].view(np.uint8)
    whole = np.clip(np.rint(samples * 2**23), -(2**23), 2**23 - 1).astype("<i4")
    return whole[..., None].view(np.uint8)[..., :3]
