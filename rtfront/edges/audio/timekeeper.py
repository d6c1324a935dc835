"""Finds audio that a device lost, by counting its samples against the computer's clock.

Drivers often drop audio without a word, and their timestamps can't be trusted. What can be is the
lag: the time now, less the length of all audio so far. Late audio raises it until the backlog has
come. Lost audio raises it for good, by the length of the loss.
"""

import math

from rtfront.edges.audio.source import Audio, Gap

TOLERANCE = 0.06  # s of lag that buffers and scheduling explain
_SETTLING = 0.3  # s without catching up, after which no backlog is left
_JITTER = 0.005  # s
_DRIFT = 0.005  # how much slower than its nominal rate a device's clock may run


class Timekeeper:
    def __init__(self, sample_rate: int) -> None:
        self._rate = sample_rate
        self._frames = 0
        self._usual_lag = math.inf
        # Late blocks wait here, since their place in time isn't known yet.
        self._held: list[tuple[Audio, int]] = []
        self._lowest_lag = math.inf
        self._steady_since = 0.0
        self._steady_from = 0  # index in `_held`
        self._broken = False

    def expect_gap(self) -> None:
        """For a break that is known to have happened, however short."""
        self._broken = self._frames > 0
        self._lowest_lag = math.inf

    def feed(self, audio: Audio, now: float, overwritten: int = 0) -> list[Audio | Gap]:
        """What can be passed on, given a block read at `now` and the frames dropped before it."""
        frames = len(audio.samples)
        self._frames += overwritten + frames
        lag = now - self._frames / self._rate
        on_time = lag <= self._usual_lag + TOLERANCE and not self._broken
        if on_time:
            self._usual_lag = min(lag, self._usual_lag + _DRIFT * frames / self._rate)
            if not (self._held or overwritten):
                return [audio]
        self._held.append((audio, overwritten))
        if on_time:
            return self._release(0)
        if lag < self._lowest_lag - _JITTER:
            self._lowest_lag, self._steady_since, self._steady_from = lag, now, len(self._held)
        elif now - self._steady_since >= _SETTLING and len(self._held) - self._steady_from >= 3:
            return self._admit_loss()
        return []

    def _admit_loss(self) -> list[Audio | Gap]:
        missing = max(0, round((self._lowest_lag - self._usual_lag) * self._rate))
        self._frames += missing
        self._usual_lag = self._lowest_lag - missing / self._rate
        self._broken = False
        # The hole may be anywhere in the backlog, so that goes too rather than get a wrong time.
        backlog = sum(len(audio.samples) + lost for audio, lost in self._held[: self._steady_from])
        return [Gap(missing + backlog), *self._release(self._steady_from)]

    def _release(self, first: int) -> list[Audio | Gap]:
        items: list[Audio | Gap] = []
        for audio, overwritten in self._held[first:]:
            items += (Gap(overwritten), audio) if overwritten else (audio,)
        self._held.clear()
        self._lowest_lag = math.inf
        return items
