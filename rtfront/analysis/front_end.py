"""The streaming analysis: blocks of samples in, landmarks out."""

import math
from os import PathLike
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.samples import is_ready
from rtfront._kernels.stream import Stream
from rtfront.analysis.events import Event, Landmark
from rtfront.analysis.formants.model import WINDOW, load_model
from rtfront.analysis.landmarks.design import shipped
from rtfront.analysis.resampling import RATE, filter_phases
from rtfront.analysis.samples import as_block, check_channel, check_rate
from rtfront.analysis.spectra import spectra_since
from rtfront.analysis.tracks import Tracks
from rtfront.errors import InputError

# Seconds of silence that `flush` adds, to bring the last sound through look-ahead and tracker.
_TAIL = 0.1


class FrontEnd:
    """Finds and measures the vowels of one stream. Call it from one thread at a time.

    Args:
        sample_rate: 8 to 192 kHz.
        channel: the index of the only channel to use. By default the speech is found on any.
        sensitivity: between 0 and 1. A candidate fires if its confidence is at least
            `1 - sensitivity`, so a higher value misses fewer vowels and gives more false alarms.
        detector: "learned", or "paper" for Howitt's detector on the band energy alone.
        model: a formant model written by `rtfront.adapt`.
    """

    def __init__(
        self,
        sample_rate: int,
        *,
        channel: int | None = None,
        sensitivity: float = 0.5,
        detector: str = "learned",
        model: str | PathLike[str] | None = None,
    ) -> None:
        self._rate = check_rate(sample_rate)
        check_channel(channel)
        if not (isinstance(sensitivity, float | np.floating) and 0 < sensitivity < 1):
            raise InputError(f"the sensitivity is {sensitivity!r}; give a number between 0 and 1")
        self._channel = channel
        self._threshold = 1 - float(sensitivity)
        self._design = shipped(detector)
        self._formants = load_model(model)
        # A stream is an unbroken stretch of sound. It starts at input sample `_origin`.
        self._stream: Stream | None = None
        self._tracks: Tracks | None = None
        self._prepared: dict[int, list[Landmark]] = {}  # a likely landmark, by its frame
        self._origin = self._received = self._channels = 0

    @property
    def sample_rate(self) -> int:
        return self._rate

    @property
    def seconds(self) -> float:
        """The stream's clock: all that was pushed or skipped."""
        return self._received / self._rate

    def push(self, block: ArrayLike) -> list[Landmark]:
        """Returns the landmarks that this block decides.

        A block is `(frames,)` or `(frames, channels)`, float in ±1 or integer PCM, of any length.
        A bad one raises `InputError` and leaves the stream as it was.
        """
        return cast("list[Landmark]", self.push_events(block, tracks=False))

    def flush(self) -> list[Landmark]:
        """Ends the sound, and returns the landmarks still pending. The clock keeps its time."""
        return cast("list[Landmark]", self.flush_events(tracks=False))

    def push_events(
        self, block: ArrayLike, *, tracks: bool = True, spectra: bool = False
    ) -> list[Event]:
        """Like `push`, with each vowel's track and each frame's spectrum if they are asked for."""
        running = self._stream and self._channel is None
        if not (running and type(block) is np.ndarray and is_ready(block, self._channels)):
            block = self._admit(block)
        if self._stream is None:
            return []
        self._received += len(block)
        return self._feed(self._stream, block, tracks, spectra)

    def flush_events(self, *, tracks: bool = True) -> list[Event]:
        """Like `flush`, and ends the track of a vowel that was still sounding."""
        stream, self._stream = self._stream, None
        if stream is None:
            return []
        # Holding the last value is silence, whatever the DC offset.
        tail = np.tile(np.array(stream.close(), np.float32), (math.ceil(_TAIL * self._rate), 1))
        events = self._feed(stream, tail, tracks, spectra=False)
        if self._tracks:
            events += self._tracks.end()
        self._tracks = None
        return events

    def skip(self, frames: int) -> None:
        """Moves the clock past sound that was lost. Flush first, so that nothing spans the gap."""
        if not (isinstance(frames, int | np.integer) and frames >= 0):
            raise InputError(f"can't skip {frames!r} frames; give a whole number from 0")
        if self._stream is not None:
            raise InputError("landmarks may be pending; call flush() before skip()")
        self._received += int(frames)

    def _admit(self, block: ArrayLike) -> np.ndarray:
        """Checks and converts a block. The first that holds sound starts the stream."""
        samples = as_block(block, self._channel)
        frames, channels = samples.shape
        if frames and self._stream is None:
            phases = filter_phases(self._rate)
            self._stream = Stream(
                self._rate, channels, phases, self._design, self._threshold, WINDOW
            )
            self._origin, self._channels, self._prepared = self._received, channels, {}
        elif frames and channels != self._channels:
            raise InputError(
                f"this block has {channels} channels and the last had {self._channels}; "
                "give blocks as (frames, channels), and call flush() before the number changes"
            )
        return samples

    def _feed(
        self, stream: Stream, samples: np.ndarray, tracks: bool, spectra: bool
    ) -> list[Event]:
        events: list[Event] = []
        at, frames = 0, len(samples)
        # Tracks and spectra read the kernel's recent past, so they can't fall far behind it.
        stride = self._rate // 2 if tracks or spectra else frames
        if not tracks:
            self._tracks = None
        elif self._tracks is None:
            self._tracks = Tracks(stream, self._formants, self._rate, self._time)
        while at < frames:
            first_frame = stream.frame_count
            at, found = stream.feed(samples, at, min(at + stride, frames))
            if found:
                events += self._fire(stream, found)
            if self._tracks:
                events += self._tracks.follow(stream.frame_count)
            if spectra:
                events += spectra_since(stream, first_frame, self._time)
        # Measuring now, while the tracker waits for the dip, takes it out of the latency.
        if (peak := stream.likely_peak()) >= 0 and peak not in self._prepared:
            self._prepared = {
                peak: self._draft(stream, [peak], stream.sound_around([peak], WINDOW))
            }
        return events

    def _draft(self, stream: Stream, peaks: list[int], windows: np.ndarray) -> list[Landmark]:
        """Landmarks with all but what their decision tells."""
        return [
            Landmark(*row, time=self._time(stream.centre(peak)), decided_at=0, confidence=0)
            for peak, row in zip(peaks, self._formants.measure(windows, self._rate), strict=True)
        ]

    def _fire(self, stream: Stream, found: list[tuple[int, int, int, int, float]]) -> list[Event]:
        drafts = self._prepared.pop(found[0][1], [])
        if (ready := len(drafts)) < len(found):
            peaks = [peak for _, peak, *_ in found[ready:]]
            drafts += self._draft(stream, peaks, stream.windows[ready : len(found)])
        events: list[Event] = []
        for (onset, peak, settled, received, confidence), draft in zip(found, drafts, strict=True):
            if self._tracks:
                events += self._tracks.begin(onset, peak, settled)
            # Nobody else has seen the frozen record yet, and copying it would add to the latency.
            decided_at = min(self._origin + received, self._received) / self._rate
            object.__setattr__(draft, "decided_at", decided_at)
            object.__setattr__(draft, "confidence", confidence)
            object.__setattr__(draft, "onset", self._time(max(stream.centre(onset), 0)))
            events.append(draft)
        return events

    def _time(self, sample: int) -> float:
        """The clock's time of a 16 kHz sample of the current stream."""
        return (self._origin * RATE + sample * self._rate) / (RATE * self._rate)
