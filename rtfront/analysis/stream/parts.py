"""Runs a stream's parts, in steps: the kernel hears, the parts ask, and then they decide.

The formant network answers between the last two, in one call for any number of parts and streams.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

import numpy as np

from rtfront._kernels.stream import TWO_THREADS, Fired
from rtfront.analysis.events import Event
from rtfront.analysis.formants.model import FormantModel, Question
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

        self._step = self._whole_step = step(list(self.running))
        self._quiet_step = step([cls for cls in self.running if not cls.at_landmarks])
        # Parts read the kernel's recent past, so they can't fall far behind it.
        self._stride = self.stream.rate // 2 if self._quiet_step.deciding else _ENDLESS

    def feed(self, samples: np.ndarray) -> list[Event]:
        if self._busy:
            raise Error(TWO_THREADS)
        self._busy = True
        try:
            events: list[Event] = []
            at, count = 0, len(samples)
            while at < count:
                at, questions = self.hear(samples, at, count)
                if questions is not None:
                    if questions:
                        self.setup.model.answer(questions)
                    self.decide(events)
            return events
        finally:
            self._busy = False

    def hear(self, samples: np.ndarray, at: int, stop: int) -> tuple[int, list[Question] | None]:
        """Returns where it stopped, and the parts' questions if they have a step to `decide`."""
        stream, limit = self.stream, at + self._stride
        at, fired = stream.feed(samples, at, stop if stop < limit else limit)
        count = stream.frame_count
        if not fired and (count < self._stepped + self.frames_a_batch or self._stride == _ENDLESS):
            return at, None
        # The step after a landmark is whole too, so that no part still holds that landmark.
        step = self._step = self._whole_step if fired or self._fired else self._quiet_step
        self._stepped, self._fired = count, bool(fired)
        questions = []
        for ask in step.asking:
            if question := ask(fired):
                questions.append(question)
        return at, questions

    def decide(self, events: list[Event]) -> None:
        for part, given in self._step.deciding:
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


def feed_together(feeds: Sequence[tuple[Parts, np.ndarray, list[Event]]]) -> None:
    """Adds to each list what `feed` would give, with one call of the network for each step."""
    places = [0] * len(feeds)
    unfinished: Sequence[int] = range(len(feeds))
    while unfinished:
        asked: dict[FormantModel, list[Question]] = defaultdict(list)
        deciding, left = [], []
        for n in unfinished:
            parts, samples, events = feeds[n]
            places[n], questions = parts.hear(samples, places[n], len(samples))
            if questions is not None:
                asked[parts.setup.model] += questions
                deciding.append((parts, events))
            if places[n] < len(samples):
                left.append(n)
        for model, questions in asked.items():
            model.answer(questions)
        for parts, events in deciding:
            parts.decide(events)
        unfinished = left


@cache
def _part_of(kind: str) -> type[Part]:
    module, _, name = KINDS[kind].part.rpartition(".")
    return getattr(import_module(f"rtfront.analysis.{module}"), name)
