"""Runs a stream's parts, in steps: the kernel hears, the parts ask, and then they decide.

The formant network answers between the last two, in one call for any number of parts and streams.
"""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

import numpy as np

from rtfront._kernels.stream import TWO_THREADS, Fired
from rtfront.analysis.events import Event
from rtfront.analysis.formants.model import Question
from rtfront.analysis.kinds import KINDS, Kinds
from rtfront.analysis.stream.part import Part, Setup
from rtfront.errors import Error

_ENDLESS = 1 << 29  # samples


class _Step(NamedTuple):
    asking: list[Callable[[list[Fired]], Question | None]]
    deciding: list[tuple[Part, bool]]  # and whether its events are given


class Parts:
    """The parts that are wanted, and those that they read."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.stream = setup, setup.stream
        self.kinds: Kinds = frozenset()
        self.running: dict[type[Part], Part] = {}  # each after those that it reads
        # The parts run once this many new frames wait for them, and at each landmark.
        self.frames_a_batch = 1
        self._stepped = 0  # the frame count at the last step
        self._fired = self._busy = False

    def choose(self, kinds: Kinds) -> None:
        if kinds != self.kinds:
            self._start([_part_of(name) for name in KINDS if name in kinds])
        self.kinds = kinds

    def _start(self, wanted: list[type[Part]]) -> None:
        """Drops the other parts. Those that stay go on undisturbed."""
        before, self.running = self.running, {}
        given = {cls: self._started(cls, before) for cls in wanted}
        retold = {cls.retells for cls in given}

        def step(classes: list[type[Part]]) -> _Step:
            return _Step(
                [self.running[cls].ask for cls in classes if cls.ask is not Part.ask],
                [(self.running[cls], cls in given and cls not in retold) for cls in classes],
            )

        self._whole_step = step(list(self.running))
        self._quiet_step = step([cls for cls in self.running if not cls.at_landmarks])
        # Parts read the kernel's recent past, so they can't fall far behind it.
        self._stride = self.stream.rate // 2 if self._quiet_step.deciding else _ENDLESS

    def feed(self, samples: np.ndarray) -> list[Event]:
        if self._busy:
            raise Error(TWO_THREADS)
        self._busy = True
        try:
            events: list[Event] = []
            for questions in self.steps(samples, events):
                self.setup.model.answer(questions)
            return events
        finally:
            self._busy = False

    def steps(self, samples: np.ndarray, events: list[Event]) -> Iterator[list[Question]]:
        """Adds to `events` what the samples decide. It pauses where the network must answer."""
        stream, stride, at, stop = self.stream, self._stride, 0, len(samples)
        while at < stop:
            at, fired = stream.feed(samples, at, stop if stop < at + stride else at + stride)
            count = stream.frame_count
            if not fired and (count < self._stepped + self.frames_a_batch or stride == _ENDLESS):
                continue
            # The step after a landmark is whole too, so that no part still holds that landmark.
            step = self._whole_step if fired or self._fired else self._quiet_step
            self._stepped, self._fired = count, bool(fired)
            questions = []
            for ask in step.asking:
                if question := ask(fired):
                    questions.append(question)
            if questions:
                yield questions
            for part, given in step.deciding:
                part.decided = decided = part.advance()
                if given:
                    events += decided

    def finish(self) -> list[Event]:
        events: list[Event] = []
        for part, given in self._whole_step.deciding:
            part.decided = decided = part.finish()
            if given:
                events += decided
        return events

    def _started(self, cls: type[Part], before: dict[type[Part], Part]) -> Part:
        if cls not in self.running:
            read = [self._started(other, before) for other in cls.reads]
            self.running[cls] = before.get(cls) or cls(self.setup, *read)  # type: ignore[call-arg]
        return self.running[cls]


@cache
def _part_of(kind: str) -> type[Part]:
    module, _, name = KINDS[kind].part.rpartition(".")
    return getattr(import_module(f"rtfront.analysis.{module}"), name)
