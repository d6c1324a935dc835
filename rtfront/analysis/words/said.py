"""Whether each word of a path was really said there, and whether the text is the sound's at all."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rtfront.analysis.words.cues import Cues, span_means
from rtfront.analysis.words.hearing import FRAME
from rtfront.analysis.words.judges import judge
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.text_graph import Placed
from rtfront.analysis.words.walk import in_order
from rtfront.errors import InputError

_NEARBY = 5  # words on each side
# Fewer phones than this are too few to tell a wrong text from a badly spoken one.
_FEWEST_PHONES = 15
# The share that must be found. A wrong text may have a few words that are there by chance, and then
# it takes more.
_LEAST_FOUND, _BY_CHANCE, _LEAST_OF_A_SENTENCE = 0.15, 20, 0.4
# Phones a second: three times as many as in quick speech.
_FASTEST = 45


class Mismatch(InputError):
    """The text is not what the sound says."""


class Agreement(NamedTuple):
    """Totals, so that those of several utterances add up."""

    # The text's phones, and those in words that were found, each weighed by its confidence.
    phones: float = 0
    phones_found: float = 0
    # The sound's frames, those with speech, and those in words that were found.
    frames: float = 0
    speech: float = 0
    speech_found: float = 0

    def plus(self, other: "Agreement") -> "Agreement":
        return Agreement(*np.add(self, other).tolist())

    @property
    def is_poor(self) -> bool:
        """Whether little of the text was found, and that little is not most of the speech."""
        found = max(
            self.phones_found / max(self.phones, 1), self.speech_found / max(self.speech, 1)
        )
        return found < (_LEAST_FOUND if self.phones_found > _BY_CHANCE else _LEAST_OF_A_SENTENCE)

    def check(self) -> None:
        check_length(self.phones, self.frames * FRAME)
        if self.phones >= _FEWEST_PHONES and self.is_poor:
            raise Mismatch(
                "the sound does not say this text; check that they belong together, "
                "and the language"
            )


def phone_count(script: Iterable[ScriptWord]) -> int:
    return sum(min(map(len, word.variants)) for word in script if not word.optional)


def check_length(phones: float, seconds: float) -> None:
    if phones > _FEWEST_PHONES + _FASTEST * seconds:
        raise Mismatch(
            f"the text is far too long for {seconds:.1f} s of sound; give only what is said in it"
        )


class Said:
    """Gathers a path's words, and judges each beside its neighbours."""

    def __init__(self, script: Sequence[ScriptWord]) -> None:
        self._script = script
        self._cues: list[np.ndarray] = []
        # Of each word: its number, first frame, the frame after its last, and its count of phones.
        self._places: list[tuple[int, int, int, int]] = []

    def add(self, cues: Cues) -> None:
        self._cues.append(cues.of_words())
        self._places += ((w.number, w.starts[0], w.stops[-1], len(w.phones)) for w in cues.words)

    def cues(self) -> tuple[list[int], np.ndarray, np.ndarray]:
        """Of the words that are in order: their places among those added, `_places`, and cues."""
        kept = in_order([place[0] for place in self._places])
        own, places = np.vstack(self._cues)[kept], np.array(self._places)[kept]
        numbers, starts, stops, _ = places.T
        at, fits = np.arange(len(kept)), own[:, :2]
        passed = np.diff(numbers, prepend=-1, append=len(self._script)) > 1
        touching = np.r_[False, starts[1:] == stops[:-1], False]
        low, high = (at - _NEARBY).clip(0), (at + _NEARBY + 1).clip(0, len(kept))
        around = [
            *(fits.take(at + step, axis=0, mode="clip") for step in (-1, 1)),
            span_means(np.column_stack([fits, passed[1:], passed[:-1]]), low, high),
            np.column_stack([passed[1:], passed[:-1], touching[1:], touching[:-1]]),
        ]
        return kept, places, np.hstack([own, *around])

    def judged(self, speech: float, frames: int) -> tuple[dict[int, tuple[int, float]], Agreement]:
        """By its place among those added, each word's number and confidence."""
        phones = phone_count(self._script)
        if not self._places:
            return {}, Agreement(phones, 0, frames, speech, 0)
        kept, places, cues = self.cues()
        numbers, starts, stops, counts = places.T
        confidences = judge("said", cues).round(4)
        found = zip(numbers.tolist(), confidences.tolist(), strict=True)
        totals = phones, confidences @ counts, frames, speech, confidences @ (stops - starts)
        return dict(zip(kept, found, strict=True)), Agreement(*map(float, totals))


def each_said(cues: Cues) -> float:
    """The probability that no word of a phrase is wrong, which a good fit of the rest can hide."""
    [(_, phones, starts, stops, gains)] = cues.words
    cuts = [0, *(at for at, phone in enumerate(phones) if phone.after_gap), len(phones)]
    if len(cuts) == 2:
        return 1.0
    words = [
        Placed(number, phones[a:b], starts[a:b], stops[a:b], gains[a:b])
        for number, (a, b) in enumerate(pairwise(cuts))
    ]
    said = Said([ScriptWord("", (tuple(word.phones),)) for word in words])
    said.add(Cues(words, cues.chances, cues.origin, cues.evidence))
    return float(judge("said", said.cues()[2]).prod())
