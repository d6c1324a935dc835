"""Places the words of a text in a sound of any length."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rtfront.analysis.events import Phone, Word
from rtfront.analysis.phones.graphs import STATES
from rtfront.analysis.words.boundaries import boundaries
from rtfront.analysis.words.cues import Cues
from rtfront.analysis.words.fit import was_attempted
from rtfront.analysis.words.hearing import Hearing
from rtfront.analysis.words.records import phones_of
from rtfront.analysis.words.said import Agreement, Mismatch, Said
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.walk import Walk

__all__ = ["Aligner", "Alignment", "Mismatch", "align_blocks"]
# Frames of a sound that can be searched a second time.
_SHORT = 2000


class Alignment(NamedTuple):
    words: list[Word]
    agreement: Agreement


def align_blocks(
    blocks: Iterable[ArrayLike], rate: int, script: Sequence[ScriptWord], channel: int | None = None
) -> list[Word]:
    """A `Word` for each of the script's. Raises `Mismatch` if the sound says something else."""
    aligner = Aligner(script, rate, channel)
    for block in blocks:
        aligner.push(block)
    words, agreement = aligner.finish()
    agreement.check()
    return words


class Aligner:
    """`skipped` is how many samples of the recording come before the first that is pushed."""

    def __init__(
        self, script: Sequence[ScriptWord], rate: int, channel: int | None = None, skipped: int = 0
    ) -> None:
        self._script, self._hearing = script, Hearing(rate, channel, skipped)
        self._begin(all_told=False)
        # All the network's rows, for as long as the sound is short.
        self._heard: list[np.ndarray] = []

    def push(self, block: ArrayLike) -> None:
        self._hear(self._hearing.push(block))

    def finish(self) -> Alignment:
        self._hear(self._hearing.finish())
        words, agreement = self._ended()
        # A learner may say a text so badly that it sounds like other speech.
        if agreement.is_poor and self._heard and agreement.phones * STATES <= agreement.frames:
            probabilities = np.concatenate(self._heard)
            if was_attempted(probabilities, self._script):
                self._begin(all_told=True)
                self._keep(self._walk.hear(probabilities))
                words, agreement = (
                    self._ended()[0],
                    agreement._replace(phones_found=agreement.phones),
                )
        return Alignment(words, agreement)

    def _begin(self, all_told: bool) -> None:
        self._walk, self._said = Walk(self._script, all_told), Said(self._script)
        self._phones: list[tuple[Phone, ...]] = []

    def _hear(self, batches: Iterable[np.ndarray]) -> None:
        for probabilities in batches:
            self._heard = [*self._heard, probabilities] if self._hearing.frames <= _SHORT else []
            self._keep(self._walk.hear(probabilities))

    def _ended(self) -> Alignment:
        self._keep(self._walk.finish())
        words = [Word(word.text, None, None, 0.0, guessed=word.guessed) for word in self._script]
        confidences, agreement = self._said.judged(
            self._walk.frames_of_speech, self._hearing.frames
        )
        for place, (number, confidence) in confidences.items():
            word, phones = self._script[number], self._phones[place]
            times = phones[0].start, phones[-1].end
            words[number] = Word(word.text, *times, confidence, phones, guessed=word.guessed)
        return Alignment(words, agreement)

    def _keep(self, groups: list[Cues]) -> None:
        hearing = self._hearing
        for cues in groups:
            earliest = self._phones[-1][-1].end if self._phones else hearing.start
            starts, ends = boundaries(cues, hearing, earliest)
            self._phones += phones_of(cues, starts, ends, hearing.seconds)
            self._said.add(cues)
        hearing.forget(self._walk.settled)
