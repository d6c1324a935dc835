"""Runs the networks that aligning needs over a sound, without measuring its formants."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.stream import FRAME_SAMPLES, Stream
from rtfront.analysis.events import Consonant
from rtfront.analysis.stream.consonants import Consonants
from rtfront.analysis.stream.intake import Intake
from rtfront.analysis.stream.part import Setup
from rtfront.analysis.stream.phone_scores import PhoneScores

FRAME = 0.01  # seconds
_MARGIN = 20  # frames


class Hearing:
    """`skipped` is how many samples of the recording come before the first that is pushed."""

    def __init__(self, rate: int, channel: int | None = None, skipped: int = 0) -> None:
        self._intake = Intake(rate, channel)
        self._intake.skip(skipped)
        self.start = self.seconds
        self._parts: tuple[PhoneScores, Consonants] | None = None
        self.frames = 0
        self.landmarks: list[Consonant] = []
        # At 16 kHz, from frame `_kept` on.
        self._sound, self._kept = [np.empty(0, np.float32)], 0

    @property
    def seconds(self) -> float:
        return self._intake.received / self._intake.rate

    def push(self, block: ArrayLike) -> Iterator[np.ndarray]:
        """Yields the probabilities of the phones' states, some frames at a time."""
        return self._feed(self._intake.admit(block), self._intake.stream)

    def finish(self) -> Iterator[np.ndarray]:
        if stream := self._intake.stream:
            yield from self._feed(self._intake.close(stream), stream)

    def all(self, blocks: Iterable[ArrayLike]) -> Iterator[np.ndarray]:
        for block in blocks:
            yield from self.push(block)
        yield from self.finish()

    def sound(self, first: int, stop: int) -> tuple[np.ndarray, float]:
        """Of these frames, as far as it has them, and the time at which that begins."""
        self._sound, first = [np.concatenate(self._sound)], max(first, self._kept)
        span = slice(*((frame - self._kept) * FRAME_SAMPLES for frame in (first, stop)))
        return self._sound[0][span], self.start + first * FRAME

    def forget(self, frame: int) -> None:
        """Drops the sound and the landmarks from well before this frame."""
        if (first := frame - _MARGIN) > self._kept:
            sound, time = self.sound(first, self.frames)
            self._sound, self._kept = [sound], first
            self.landmarks = [mark for mark in self.landmarks if mark.time >= time]

    def _feed(self, samples: np.ndarray, stream: Stream | None) -> Iterator[np.ndarray]:
        if stream is None:
            return
        if self._parts is None:
            # Neither part asks for formants, so their network isn't loaded.
            setup = Setup(stream, self._intake.threshold, cast("Any", None))
            self._parts = PhoneScores(setup), Consonants(setup)
        (scores, consonants), at = self._parts, 0
        while at < len(samples):
            at, _ = stream.feed(samples, at, min(at + stream.rate // 2, len(samples)))
            scores.advance()
            self.landmarks += cast("list[Consonant]", consonants.advance())
            first, self.frames = self.frames, self.frames + len(scores.rows)
            self._sound.append(stream.sound(first * FRAME_SAMPLES, self.frames * FRAME_SAMPLES))
            yield np.exp(scores.rows)
