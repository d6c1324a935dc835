"""Finds audio that a device lost, by counting its samples against the computer's clock.

Drivers often drop audio without a word, and their timestamps can't be trusted. What can be is the
lag: the time now, less the length of all audio so far. Late audio raises it until the backlog has
come. Lost audio raises it for good, by the length of the loss. On a busy machine audio may be late
for seconds on end, but not by the same amount each time: so only a lag that is steady is a loss.
"""

import math
from typing import NamedTuple

from rtfront.edges.audio.source import Audio, Gap

TOLERANCE = 0.06  # s of lag that buffers and scheduling explain
_SETTLING = 0.3  # s of a steady lag, after which no backlog is left
_STEADY = 0.07  # s within which a steady lag recurs
_UNSETTLED = 4  # s without catching up, after which even a lag that varies is taken for a loss
_JITTER = 0.005  # s
_DRIFT = 0.005  # how much slower than its nominal rate a device's clock may run


class _Lag(NamedTuple):
    seconds: float = math.inf
    since: float = 0.0
    blocks: int = 0  # that were held by then


class Timekeeper:
    def __init__(self, sample_rate: int) -> None:
        self._rate = sample_rate
        self._frames = 0
        self._usual_lag = math.inf
        # Late blocks wait here, since their place in time isn't known yet.
        self._held: list[tuple[Audio, int]] = []
        self._lowest = self._steady = _Lag()
        self._recurred_at = 0.0  # the steady lag
        self._broken = False

    def expect_gap(self) -> None:
        """For a break that is known to have happened, however short."""
        self._broken = self._frames > 0
        self._lowest = self._steady = _Lag()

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
        return self._judge(_Lag(lag, now, len(self._held)))

    def _judge(self, lag: _Lag) -> list[Audio | Gap]:
        now, change = lag.since, lag.seconds - self._steady.seconds
        if lag.seconds < self._lowest.seconds - _JITTER:
            self._lowest = lag
        if change < -_JITTER or now > self._recurred_at + _STEADY:
            self._steady, self._recurred_at = lag, now
        elif change <= 2 * _JITTER:
            self._recurred_at = now
            if now >= self._steady.since + _SETTLING:
                return self._admit_loss(self._steady)
        if now >= self._lowest.since + _UNSETTLED and lag.blocks >= self._lowest.blocks + 3:
            return self._admit_loss(self._lowest)
        return []

    def _admit_loss(self, lag: _Lag) -> list[Audio | Gap]:
        missing = max(0, round((lag.seconds - self._usual_lag) * self._rate))
        self._frames += missing
        self._usual_lag = lag.seconds - missing / self._rate
        self._broken = False
        # The hole may be anywhere in the backlog, so that goes too rather than get a wrong time.
        backlog = sum(len(audio.samples) + lost for audio, lost in self._held[: lag.blocks])
        return [Gap(missing + backlog), *self._release(lag.blocks)]

    def _release(self, first: int) -> list[Audio | Gap]:
        items: list[Audio | Gap] = []
        for audio, overwritten in self._held[first:]:
            items += (Gap(overwritten), audio) if overwritten else (audio,)
        self._held.clear()
        self._lowest = self._steady = _Lag()
        return items
