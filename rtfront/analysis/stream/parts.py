"""The parts that turn one stream's frames into events. A new kind of event is a new part here."""

from typing import NamedTuple, Protocol

import numpy as np

from rtfront._kernels.records import RecordBuilder
from rtfront._kernels.stream import Stream
from rtfront._kernels.tracks import Tracks
from rtfront.analysis.events import Event, TrackPoint, VowelEnd
from rtfront.analysis.formants.model import FormantModel
from rtfront.analysis.stream.consonants import Consonants
from rtfront.analysis.stream.contours import Contours
from rtfront.analysis.stream.frames import Frames
from rtfront.analysis.stream.spectra import Spectra
from rtfront.analysis.stream.vowels import Vowels


class Part(Protocol):
    """Reads the kernel's recent frames and sound. It may be made in the middle of a stream."""

    def advance(self) -> list[Event]:
        """The events that the frames since the last call decide."""

    def finish(self) -> list[Event]:
        """Those still pending when the stream has ended."""


class Wanted(NamedTuple):
    tracks: bool = False
    consonants: bool = False
    frames: bool = False
    spectra: bool = False


class Parts:
    """Vowel landmarks always, and the other kinds while they are wanted."""

    def __init__(self, stream: Stream, threshold: float, model: FormantModel) -> None:
        self.stream, self._threshold, self._model = stream, threshold, model
        self.wanted = Wanted()
        self._handled = 0  # frames
        self.vowels = Vowels(stream, model)
        self._contours: Contours | None = None
        self._tracks: Tracks | None = None
        self._parts: dict[str, Part] = {}

    def choose(self, wanted: Wanted) -> None:
        """Starts and drops parts. Those that stay go on undisturbed."""
        self.wanted = wanted
        if not (wanted.tracks or wanted.frames):
            self._contours = None
        if not wanted.tracks:
            self._tracks = None
        kinds = (kind for kind, on in wanted._asdict().items() if on)
        self._parts = {kind: self._parts.get(kind) or self._start(kind) for kind in kinds}

    def feed(self, samples: np.ndarray, frames_a_batch: int = 1) -> list[Event]:
        """The parts run once this many new frames wait for them, and at each landmark."""
        events: list[Event] = []
        stream, at, count = self.stream, 0, len(samples)
        # Parts read the kernel's recent past, so they can't fall far behind it.
        stride = stream.rate // 2 if self._parts else count
        while at < count:
            at, fired = stream.feed(samples, at, min(at + stride, count))
            if not fired and stream.frame_count < self._handled + frames_a_batch:
                continue
            self._handled = stream.frame_count
            if self._contours:
                self._contours.advance()
            if fired:
                for one, landmark in zip(fired, self.vowels.landmarks(fired), strict=True):
                    if self._tracks:
                        events += self._tracks.begin(one)
                    events.append(landmark)
            for part in self._parts.values():
                events += part.advance()
        return events

    def finish(self) -> list[Event]:
        return [event for part in self._parts.values() for event in part.finish()]

    def _start(self, kind: str) -> Part:
        if kind == "consonants":
            return Consonants(self.stream, self._threshold)
        if kind == "spectra":
            return Spectra(self.stream)
        contours = self._contours = self._contours or Contours(self.stream, self._model)
        if kind == "frames":
            return Frames(contours)
        rows, makers = contours.tracker.rows, (RecordBuilder(TrackPoint), RecordBuilder(VowelEnd))
        self._tracks = Tracks(self.stream, rows, contours.first, contours.lag, *makers)
        return self._tracks
