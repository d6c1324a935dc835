"""The streaming analysis: blocks of samples in, events out.

`Intake` admits a block to the stream kernel and keeps the clock, and `Parts` makes the events.
"""

from os import PathLike
from typing import NoReturn, cast

from numpy.typing import ArrayLike

from rtfront.analysis.events import Event, Landmark
from rtfront.analysis.formants.model import load_model
from rtfront.analysis.stream.intake import Intake
from rtfront.analysis.stream.parts import Parts, Wanted
from rtfront.errors import InputError

_VOWELS_ONLY = Wanted()
_LARGEST_BATCH = 10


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
        self._intake = Intake(sample_rate, channel, sensitivity, detector)
        self._model = load_model(model)
        self._vowels_only = self._intake.detector.network is None
        self._parts: Parts | None = None
        self._frames_a_batch = 1

    @property
    def sample_rate(self) -> int:
        return self._intake.rate

    @property
    def seconds(self) -> float:
        """The stream's clock: all that was pushed or skipped."""
        return self._intake.received / self._intake.rate

    @property
    def frames_a_batch(self) -> int:
        """Above 1, events other than vowel landmarks wait for this many frames, to save time."""
        return self._frames_a_batch

    @frames_a_batch.setter
    def frames_a_batch(self, count: int) -> None:
        if count not in range(1, _LARGEST_BATCH + 1):
            raise InputError(f"frames_a_batch is {count!r}; give 1 to {_LARGEST_BATCH}")
        self._frames_a_batch = count

    def push(self, block: ArrayLike) -> list[Landmark]:
        """Returns the landmarks that this block decides.

        A block is `(frames,)` or `(frames, channels)`, float in ±1 or integer PCM, of any length.
        A bad one raises `InputError` and leaves the stream as it was.
        """
        if self._intake.gather(block):
            return []
        return self._push(block, _VOWELS_ONLY)  # type: ignore[return-value]

    def flush(self) -> list[Landmark]:
        """Ends the sound, and returns the landmarks still pending. The clock keeps its time."""
        return cast("list[Landmark]", self.flush_events(tracks=False))

    def push_events(
        self,
        block: ArrayLike,
        *,
        tracks: bool = True,
        consonants: bool = False,
        frames: bool = False,
        spectra: bool = False,
    ) -> list[Event]:
        """Like `push`, with the other kinds of event that are asked for.

        Each kind comes in time order, and a `Landmark` before its track.
        """
        if consonants and self._vowels_only:
            raise _no_consonants()
        if self._intake.gather(block):
            return []
        return self._push(block, (tracks, consonants, frames, spectra))

    def flush_events(
        self,
        *,
        tracks: bool = True,
        consonants: bool = False,
        frames: bool = False,
        spectra: bool = False,
    ) -> list[Event]:
        """Like `flush`, with the last events of the other kinds."""
        if consonants and self._vowels_only:
            raise _no_consonants()
        parts, self._parts = self._parts, None
        if parts is None:
            return []
        parts.choose(Wanted(tracks, consonants, frames, spectra))
        return parts.feed(self._intake.close(parts.stream)) + parts.finish()

    def look_ahead(self) -> None:
        """Measures the landmarks that the next block will probably decide, so they come sooner.

        Call it while you wait for that block. It changes no result, and costs some processor time.
        """
        if self._parts is not None:
            self._parts.vowels.look_ahead()

    def skip(self, frames: int) -> None:
        """Moves the clock past sound that was lost. Flush first, so that nothing spans the gap."""
        self._intake.skip(frames)

    def __reduce__(self) -> NoReturn:
        raise InputError(
            "a FrontEnd can't be pickled or copied, since it holds a running stream; "
            "pass its settings instead, and make one where it will be used"
        )

    def _push(self, block: ArrayLike, wanted: tuple[bool, bool, bool, bool]) -> list[Event]:
        samples = self._intake.admit(block)
        if self._parts is None:
            if self._intake.stream is None:
                return []
            self._parts = Parts(self._intake.stream, self._intake.threshold, self._model)
        if wanted != self._parts.wanted:
            self._parts.choose(Wanted(*wanted))
        return self._parts.feed(samples, self._frames_a_batch)


def _no_consonants() -> InputError:
    return InputError("the paper's detector marks only vowels; use the default one for consonants")
