"""Watches a source: its level, its losses, and whether it is muted, faint, clipping or gone."""

import math
import time

import numpy as np

from rtfront.analysis.events import Event, Landmark
from rtfront.edges.audio.source import Audio, Gap, Input, Item
from rtfront.edges.live.warnings import Warnings
from rtfront.edges.messages.topics import State, Status

_METER_SECONDS = 0.1
_FLOOR = 1e-6  # -120 dB
_CLIPPED_SHARE = 0.002  # of the samples; a recording that was normalized has one at full scale


class Health:
    def __init__(self, source: Input, channel: int | None) -> None:
        self._source = source
        self._channels = slice(None) if channel is None else slice(channel, channel + 1)
        self._state: State = "waiting"
        self._blocks: list[np.ndarray] = []
        self._unmetered = self._frames = self._lost = self._gaps = 0
        self._level: float | None = None
        self._peak: float | None = None
        self._signs = Warnings(source.kind)
        self._has_vowel = False  # since the last reading
        self._idle_since: float | None = None
        self._warnings: tuple[str, ...] = ()
        self._pointed_out: set[str] = set()

    def watch(self, item: Item, events: list[Event]) -> Status | None:
        """A status if there is news: every 100 ms of audio, and whenever something goes wrong."""
        if isinstance(item, Audio):
            self._state, self._idle_since = "running", None
            if events and not self._has_vowel:
                self._has_vowel = any(isinstance(event, Landmark) for event in events)
            self._frames += len(item.samples)
            self._blocks.append(item.samples)
            self._unmetered += len(item.samples)
            if self._unmetered < _METER_SECONDS * self._source.sample_rate:
                return None
            self._meter()
            return self._status_with_new_warnings()
        if isinstance(item, Gap):
            return self.status(notice=self._count_loss(item.frames))
        self._state, self._level, self._peak = "no_device", None, None
        notice = item.obstacle or (
            f"The microphone ({self._source.name}) has stopped: it is unplugged or frozen. "
            "Recording goes on when it returns."
        )
        self._warnings = (notice,)
        return self.status(notice=notice)

    def catch_up(self, frames: int) -> None:
        """Sets the clock, for a stream that was not watched while nobody read its statuses."""
        if frames > self._frames:
            self._frames, self._state = frames, "running"

    def idle(self) -> Status:
        """The status for a heartbeat, when `watch` has given none for a while."""
        if self._state == "no_device":
            return self.status()
        self._idle_since = self._idle_since or time.monotonic()
        self._signs.wait(time.monotonic() - self._idle_since)
        if self._signs.texts != self._warnings:
            self._level, self._peak, self._warnings = None, None, self._signs.texts
        return self._status_with_new_warnings()

    def status(self, *, notice: str | None = None) -> Status:
        rate = self._source.sample_rate
        return Status(
            state=self._state,
            source=self._source.name,
            input=self._source.kind,
            time=self._frames / rate,
            level=self._level,
            peak=self._peak,
            lost_seconds=self._lost / rate,
            gaps=self._gaps,
            warnings=self._warnings,
            notice=notice,
        )

    def _status_with_new_warnings(self) -> Status:
        new = [text for text in self._warnings if text not in self._pointed_out]
        self._pointed_out.update(new)
        return self.status(notice=" ".join(new) or None)

    def _count_loss(self, frames: int) -> str:
        rate = self._source.sample_rate
        lost = f"{frames / rate:.2f} s of audio, from {self._frames / rate:.2f} s on"
        self._frames += frames
        self._lost += frames
        self._gaps += 1
        if self._state != "no_device":
            return f"Lost {lost}: this program or the sound system was held up."
        self._state, self._warnings = "running", ()
        return f"The microphone ({self._source.name}) is back. Lost {lost}."

    def _meter(self) -> None:
        frames, self._unmetered = self._unmetered, 0
        samples = np.concatenate(self._blocks)[:, self._channels]
        self._blocks.clear()
        full_scale = 32768 if samples.dtype.kind == "i" else 1
        rows = np.ascontiguousarray(samples.T, np.float64)
        peak = max(rows.max(), -rows.min()) / full_scale
        power = max(row.dot(row) / frames - (row.sum() / frames) ** 2 for row in rows)  # less DC
        rms = math.sqrt(max(power, 0)) / full_scale
        self._level, self._peak = _decibels(rms), _decibels(peak)
        clips = peak >= 0.99 and np.mean(np.abs(rows) >= 0.99 * full_scale) >= _CLIPPED_SHARE
        seconds = frames / self._source.sample_rate
        self._signs.hear(seconds, self._level, has_vowel=self._has_vowel, clips=bool(clips))
        self._warnings, self._has_vowel = self._signs.texts, False


def _decibels(amplitude: float) -> float:
    return round(20 * math.log10(max(amplitude, _FLOOR)), 1)
