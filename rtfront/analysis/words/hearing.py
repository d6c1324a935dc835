"""Runs the networks that aligning needs over a sound, without measuring its formants."""

from collections.abc import Iterable, Iterator
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.stream import Stream
from rtfront.analysis.events import Consonant
from rtfront.analysis.stream.consonants import Consonants
from rtfront.analysis.stream.intake import Intake
from rtfront.analysis.stream.part import Setup
from rtfront.analysis.stream.phone_scores import PhoneScores

FRAME = 0.01  # seconds


class Hearing:
    """`skipped` is how many samples of the recording come before the first that is pushed."""

    def __init__(self, rate: int, channel: int | None = None, skipped: int = 0) -> None:
        self._intake = Intake(rate, channel)
        self._intake.skip(skipped)
        self.start = self.seconds
        self._parts: tuple[PhoneScores, Consonants] | None = None
        self.frames = 0
        self.landmarks: list[Consonant] = []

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

    def forget(self, frame: int) -> None:
        self.landmarks = [m for m in self.landmarks if m.time >= self.start + frame * FRAME - 1]

    def _feed(self, samples: np.ndarray, stream: Stream | None) -> Iterator[np.ndarray]:
        if stream is None:
            return
        if self._parts is None:
            setup = Setup(stream, self._intake.threshold, None)
            self._parts = PhoneScores(setup), Consonants(setup)
        (scores, consonants), at = self._parts, 0
        while at < len(samples):
            at, _ = stream.feed(samples, at, min(at + stream.rate // 2, len(samples)))
            scores.advance()
            self.landmarks += cast("list[Consonant]", consonants.advance())
            self.frames += len(scores.rows)
            yield np.exp(scores.rows)
