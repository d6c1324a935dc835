"""The streaming analysis: blocks of samples in, events out.

`Intake` admits a block to the stream kernel and keeps the clock, and `Parts` makes the events.
"""

from collections.abc import Iterable
from os import PathLike
from typing import Any, NoReturn, Unpack, cast

from numpy.typing import ArrayLike

from rtfront.analysis.events import Event, Landmark
from rtfront.analysis.formants.model import FormantModel, Question, load_model
from rtfront.analysis.kinds import KINDS, VOWELS, Kinds, Wanted, kinds_wanted
from rtfront.analysis.settings import WordList
from rtfront.analysis.stream.intake import Intake
from rtfront.analysis.stream.part import Setup
from rtfront.analysis.stream.parts import Parts
from rtfront.analysis.stream.vowels import Vowels
from rtfront.errors import InputError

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
        words: English words or phrases to listen for, or a dict of any with their pronunciations.
            `push_events` then gives a `Word` for each that is said.
    """

    def __init__(
        self,
        sample_rate: int,
        *,
        channel: int | None = None,
        sensitivity: float = 0.5,
        detector: str = "learned",
        model: str | PathLike[str] | None = None,
        words: WordList | None = None,
    ) -> None:
        self._intake = Intake(sample_rate, channel, sensitivity, detector)
        self._model = load_model(model)
        learned = self._intake.detector.network is not None
        self.can_give = frozenset(name for name, kind in KINDS.items() if learned or kind.by_paper)
        # Of the kinds that a setting turns on: `Setup.settings`.
        self._settings: dict[str, Any] = {}
        if words is None:
            self.can_give -= {"words"}
        else:
            from rtfront.analysis.words.keywords import keywords

            self._settings["words"] = keywords(words)
        self._keywords: Wanted = {}  # of the last `push_events`, which seldom change
        self._wanted = self._kinds_of({})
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
    def speech(self) -> float:
        """The probability that someone speaks, as of 40 ms before the newest sound."""
        stream = self._intake.stream
        if stream is None or stream.frame_count <= stream.first_frame:
            return 0.0
        return float(stream.frames["speech"][(stream.frame_count - 1) % len(stream.frames)])

    @property
    def frames_a_batch(self) -> int:
        """Above 1, events other than vowel landmarks wait for this many frames, to save time."""
        return self._frames_a_batch

    @frames_a_batch.setter
    def frames_a_batch(self, count: int) -> None:
        if count not in range(1, _LARGEST_BATCH + 1):
            raise InputError(f"frames_a_batch is {count!r}; give 1 to {_LARGEST_BATCH}")
        self._frames_a_batch = count
        if self._parts is not None:
            self._parts.frames_a_batch = count

    def push(self, block: ArrayLike) -> list[Landmark]:
        """Returns the landmarks that this block decides.

        A block is `(frames,)` or `(frames, channels)`, float in ±1 or integer PCM, of any length.
        A bad one raises `InputError` and leaves the stream as it was.
        """
        return self.push_kinds(block, VOWELS)  # type: ignore[return-value]

    def flush(self) -> list[Landmark]:
        """Ends the sound, and returns the landmarks still pending. The clock keeps its time."""
        return cast("list[Landmark]", self.flush_kinds(VOWELS))

    def push_events(self, block: ArrayLike, **wanted: Unpack[Wanted]) -> list[Event]:
        """Like `push`, with tracks unless `tracks=False`, and the other kinds that are asked for.

        Each kind comes in time order, and a `Landmark` before its track.
        """
        if wanted != self._keywords:
            self._wanted, self._keywords = self._kinds_of(wanted), wanted
        return self.push_kinds(block, self._wanted)

    def flush_events(self, **wanted: Unpack[Wanted]) -> list[Event]:
        """Like `flush`, with the last events of the other kinds."""
        return self.flush_kinds(self._kinds_of(wanted))

    def push_kinds(self, block: ArrayLike, kinds: Kinds) -> list[Event]:
        """`push_events` for the package's own use, with a set of names from `KINDS`."""
        if self._intake.gather(block):
            return []
        samples, parts = self._intake.admit(block), self._parts
        if parts is None or kinds is not parts.kinds:
            parts = self._parts_for(kinds)
        return parts.feed(samples) if parts else []

    def flush_kinds(self, kinds: Kinds) -> list[Event]:
        parts, self._parts = self._parts_for(kinds), None
        if parts is None:
            return []
        return parts.feed(self._intake.close(parts.stream)) + parts.finish()

    def to_give(self, kinds: Kinds) -> Kinds:
        """These kinds, and those that a setting turned on. Raises if it can't give them."""
        if lacking := kinds.union(self._settings) - self.can_give:
            raise InputError(
                f"the paper's detector marks only vowels; use the default one for {min(lacking)}"
            )
        return kinds.union(self._settings)

    def look_ahead(self) -> None:
        """Measures the landmarks that the next block will probably decide, so they come sooner.

        Call it while you wait for that block. It changes no result, and costs some processor time.
        """
        if self._parts is not None:
            cast("Vowels", self._parts.running[Vowels]).look_ahead()

    def skip(self, frames: int) -> None:
        """Moves the clock past sound that was lost. Flush first, so that nothing spans the gap."""
        self._intake.skip(frames)

    def __reduce__(self) -> NoReturn:
        raise InputError(
            "a FrontEnd can't be pickled or copied, since it holds a running stream; "
            "pass its settings instead, and make one where it will be used"
        )

    def _kinds_of(self, wanted: Wanted) -> Kinds:
        return self.to_give(kinds_wanted({"tracks": True, **wanted}))

    def _parts_for(self, kinds: Kinds) -> Parts | None:
        """None until there is sound."""
        intake, parts = self._intake, self._parts
        if intake.stream is None:
            return None
        if parts is None:
            setup = Setup(intake.stream, intake.threshold, self._model, self._settings)
            parts = self._parts = Parts(setup)
            parts.frames_a_batch = self._frames_a_batch
        parts.choose(kinds)
        return parts


def push_together(
    pushes: Iterable[tuple[FrontEnd, ArrayLike, Kinds]],
) -> list[list[Event] | Exception]:
    """What `push_kinds` returns or raises for each, from fewer calls of the formant network.

    Each `FrontEnd` may be given once.
    """
    results: list[list[Event] | Exception] = []
    unfinished = []
    for front_end, block, kinds in pushes:
        events: list[Event] = []
        try:
            samples, parts = front_end._intake.admit(block), front_end._parts
            if parts is None or kinds is not parts.kinds:
                parts = front_end._parts_for(kinds)
            if parts:
                unfinished.append((len(results), front_end._model, parts.steps(samples, events)))
            results.append(events)
        except Exception as error:
            results.append(error)
    while unfinished:
        asked: dict[FormantModel, list[Question]] = {}
        going_on, unfinished = unfinished, []
        for number, model, steps in going_on:
            try:
                if questions := next(steps, None):
                    asked.setdefault(model, []).extend(questions)
                    unfinished.append((number, model, steps))
            except Exception as error:
                results[number] = error
        for model, questions in asked.items():
            model.answer(questions)
    return results
