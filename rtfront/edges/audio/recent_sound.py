"""The last minute or more of a stream's sound, in memory, so that a display can play it again."""

import threading

import numpy as np
from numpy.typing import NDArray

from rtfront.analysis.sound.samples import to_mono
from rtfront.edges.audio.source import Audio, Gap, Item

_SECONDS = 60  # at least
_SAMPLES = 3_000_000  # at least: 6 MB
_BATCH_SECONDS = 0.5  # a batch is long enough to tell which channel is the loudest


class RecentSound:
    """One channel of 16 bits, on the stream's clock. Any thread may read it."""

    def __init__(self, sample_rate: int, channel: int | None = None, seconds: int = 0) -> None:
        """With `seconds`, it keeps no more than those."""
        self.sample_rate = sample_rate
        self._channel = channel
        self._ring = np.zeros(
            seconds * sample_rate or max(_SECONDS * sample_rate, _SAMPLES), np.int16
        )
        self._batch: list[np.ndarray] = []
        self._stored = self._received = 0  # frames
        self._lock = threading.Lock()

    @property
    def start(self) -> float:
        """The time of the oldest sound that is kept."""
        return max(0, self._received - len(self._ring)) / self.sample_rate

    @property
    def end(self) -> float:
        return self._received / self.sample_rate

    def add(self, item: Item) -> None:
        with self._lock:
            if isinstance(item, Audio):
                self._batch.append(item.samples)
                self._received += len(item.samples)
                if self._received - self._stored >= _BATCH_SECONDS * self.sample_rate:
                    self._store_batch()
            elif isinstance(item, Gap):
                self._store_batch()
                self._received += item.frames
                self._store(np.zeros(min(item.frames, len(self._ring)), np.int16))

    def read(self, start: float, end: float) -> NDArray[np.int16]:
        """Silence stands for sound that was lost, is forgotten or has yet to come.

        No more is returned than can be kept.
        """
        first, size = round(start * self.sample_rate), len(self._ring)
        sound = np.zeros(min(max(round(end * self.sample_rate) - first, 0), size), np.int16)
        with self._lock:
            self._store_batch()
            at, stop = max(first, self._stored - size, 0), min(first + len(sound), self._stored)
            while at < stop:
                run = self._ring[at % size :][: stop - at]
                sound[at - first :][: len(run)] = run
                at += len(run)
        return sound

    def _store_batch(self) -> None:
        if self._batch:
            mono = to_mono(np.concatenate(self._batch), self._channel)
            self._batch.clear()
            self._store(np.clip(np.rint(32768 * mono), -32768, 32767)[-len(self._ring) :])

    def _store(self, newest: np.ndarray) -> None:
        at = (self._received - len(newest)) % len(self._ring)
        before_wrap, after_wrap = np.split(newest, [len(self._ring) - at])
        self._ring[at : at + len(before_wrap)] = before_wrap
        self._ring[: len(after_wrap)] = after_wrap
        self._stored = self._received
