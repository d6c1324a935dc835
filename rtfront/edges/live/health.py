"""Watches a source: its level, its losses, and whether it is muted, clipping or gone."""

import math

import numpy as np

from rtfront.edges.audio.source import Audio, Gap, Item, Source
from rtfront.edges.wire.messages import State, Status

_METER_SECONDS = 0.1
_FLOOR = 1e-6  # -120 dB
_MUTED_SECONDS = 3
_MUTED_RMS = 1.5 / 32768  # dither, at most
_CLIPPED_SHARE = 0.002  # of the samples; a recording that was normalized has one at full scale

MUTED = (
    "The input is completely silent. Check its mute switch, its volume and this program's "
    "permission to record, or choose another with --device."
)
CLIPPING = "The input is clipping, which distorts formants. Lower its gain, or move away from it."


class Health:
    def __init__(self, source: Source, channel: int | None) -> None:
        self._source = source
        self._channels = slice(None) if channel is None else slice(channel, channel + 1)
        self._state: State = "waiting"
        self._blocks: list[np.ndarray] = []
        self._unmetered = self._frames = self._lost = self._gaps = self._silent = 0
        self._level: float | None = None
        self._peak: float | None = None
        self._warnings: tuple[str, ...] = ()
        self._pointed_out: set[str] = set()

    def watch(self, item: Item) -> Status | None:
        """A status if there is news: every 100 ms of audio, and whenever something goes wrong."""
        if isinstance(item, Audio):
            self._state = "running"
            self._blocks.append(item.samples)
            self._frames += len(item.samples)
            self._unmetered += len(item.samples)
            if self._unmetered < _METER_SECONDS * self._source.sample_rate:
                return None
            self._meter()
            new = [text for text in self._warnings if text not in self._pointed_out]
            self._pointed_out.update(new)
            return self.status(notice=" ".join(new) or None)
        if isinstance(item, Gap):
            return self.status(notice=self._count_loss(item.frames))
        self._state, self._level, self._peak = "no_device", None, None
        notice = (
            f"The microphone ({self._source.name}) has stopped: it is unplugged or frozen. "
            "Recording goes on when it returns."
        )
        self._warnings = (notice,)
        return self.status(notice=notice)

    def status(self, *, notice: str | None = None) -> Status:
        rate = self._source.sample_rate
        return Status(
            state=self._state,
            source=self._source.name,
            time=self._frames / rate,
            level=self._level,
            peak=self._peak,
            lost_seconds=self._lost / rate,
            gaps=self._gaps,
            warnings=self._warnings,
            notice=notice,
        )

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
        self._warnings = ()
        if self._silent >= _MUTED_SECONDS * self._source.sample_rate:
            self._warnings = (MUTED,)
        elif peak >= 0.99 and np.mean(np.abs(rows) >= 0.99 * full_scale) >= _CLIPPED_SHARE:
            self._warnings = (CLIPPING,)


def _decibels(amplitude: float) -> float:
    return round(20 * math.log10(max(amplitude, _FLOOR)), 1)
