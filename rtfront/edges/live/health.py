"""Watches a source: its level, its losses, and whether it is muted, faint, clipping or gone."""

import math
import time
from collections import deque

import numpy as np

from rtfront.analysis.events import Event, Landmark
from rtfront.edges.audio.source import Audio, Gap, Input, Item, Kind
from rtfront.edges.messages.topics import State, Status

_METER_SECONDS = 0.1
_FLOOR = 1e-6  # -120 dB
_MUTED_SECONDS = 3
_MUTED_RMS = 1.5 / 32768  # dither, at most
_CLIPPED_SHARE = 0.002  # of the samples; a recording that was normalized has one at full scale
_CLIPPING_SECONDS = 10  # for which the warning stays, since only the loudest vowels may clip
_FAINT_READINGS = 50  # of the meter
_FAINT_LEVEL = -45  # dB
_FAINT_RANGE = 10  # dB. Speech varies more, however faint it is.
_STALLED_SECONDS = 2

SILENT: dict[Kind, str] = {
    "microphone": "The input is completely silent. Check its mute switch, its volume and this "
    "program's permission to record, or choose another with --device.",
    "file": "The file is completely silent here.",
    "pipe": "The input is completely silent. Check the program that writes to the pipe.",
    "caller": "The sound is completely silent. Check the microphone's mute switch and its volume.",
}
CLIPPING: dict[Kind, str] = {
    "microphone": "The input is clipping, which distorts formants. "
    "Lower its gain, or move away from it.",
    "file": "The file was recorded with clipping, which distorts formants.",
    "pipe": "The input is clipping, which distorts formants. Lower its gain.",
    "caller": "The sound is clipping, which distorts formants. "
    "Lower the microphone's gain, or move away from it.",
}
# These two are only of the inputs that they have words for.
FAINT: dict[Kind, str] = {
    "microphone": "The microphone gives only a faint hiss. If you are speaking, move closer, "
    "raise its volume, or choose another with --device.",
    "caller": "There is only a faint hiss. If you are speaking, move closer, raise the "
    "microphone's volume, or choose another.",
}
STALLED: dict[Kind, str] = {
    "pipe": "No sound is coming through the pipe. Check the program that writes to it.",
    "caller": "No sound is arriving. Check the microphone and the network.",
}


class Health:
    def __init__(self, source: Input, channel: int | None) -> None:
        # Without it, sound is only counted. That is enough while nobody reads the statuses.
        self.is_metering = True
        self._source = source
        self._channels = slice(None) if channel is None else slice(channel, channel + 1)
        self._state: State = "waiting"
        self._blocks: list[np.ndarray] = []
        self._unmetered = self._frames = self._lost = self._gaps = self._silent = 0
        self._clipping_until = 0  # a frame
        self._level: float | None = None
        self._peak: float | None = None
        self._recent_levels: deque[float] = deque(maxlen=_FAINT_READINGS)
        self._heard_speech = False
        self._idle_since: float | None = None
        self._warnings: tuple[str, ...] = ()
        self._pointed_out: set[str] = set()

    def watch(self, item: Item, events: list[Event]) -> Status | None:
        """A status if there is news: every 100 ms of audio, and whenever something goes wrong."""
        if isinstance(item, Audio):
            self._state, self._idle_since = "running", None
            if events and not self._heard_speech:
                self._heard_speech = any(isinstance(event, Landmark) for event in events)
            self._frames += len(item.samples)
            if not self.is_metering:
                return None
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

    def idle(self) -> Status:
        """The status for a heartbeat, when `watch` has given none for a while."""
        if self._source.kind not in STALLED or self._state != "running":
            return self.status()
        self._idle_since = self._idle_since or time.monotonic()
        if time.monotonic() - self._idle_since >= _STALLED_SECONDS:
            self._level, self._peak, self._warnings = None, None, (STALLED[self._source.kind],)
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
        self._silent = self._silent + frames if rms <= _MUTED_RMS else 0
        self._recent_levels.append(self._level)
        if peak >= 0.99 and np.mean(np.abs(rows) >= 0.99 * full_scale) >= _CLIPPED_SHARE:
            self._clipping_until = self._frames + _CLIPPING_SECONDS * self._source.sample_rate
        self._warnings = self._warnings_about_level()

    def _warnings_about_level(self) -> tuple[str, ...]:
        kind, levels = self._source.kind, self._recent_levels
        if self._silent >= _MUTED_SECONDS * self._source.sample_rate:
            return (SILENT[kind],)
        if self._frames < self._clipping_until:
            return (CLIPPING[kind],)
        # Once a vowel has been heard, quiet is only a pause.
        if kind in FAINT and not self._heard_speech and len(levels) == _FAINT_READINGS:
            faint = max(levels) < min(_FAINT_LEVEL, min(levels) + _FAINT_RANGE)
            return (FAINT[kind],) if faint else ()
        return ()


def _decibels(amplitude: float) -> float:
    return round(20 * math.log10(max(amplitude, _FLOOR)), 1)
