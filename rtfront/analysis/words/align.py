"""Places the words of a text in a sound of any length."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from numpy.typing import ArrayLike

from rtfront.analysis.events import Phone, Word
from rtfront.analysis.words.boundaries import boundaries
from rtfront.analysis.words.cues import Cues
from rtfront.analysis.words.hearing import Hearing
from rtfront.analysis.words.records import phones_of
from rtfront.analysis.words.said import Agreement, Mismatch, Said
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.walk import Walk

__all__ = ["Aligner", "Alignment", "Mismatch", "align_blocks"]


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
        self._walk, self._said = Walk(script), Said(script)
        self._phones: list[tuple[Phone, ...]] = []

    def push(self, block: ArrayLike) -> None:
        for probabilities in self._hearing.push(block):
            self._keep(self._walk.hear(probabilities))

    def finish(self) -> Alignment:
        for probabilities in self._hearing.finish():
            self._keep(self._walk.hear(probabilities))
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
            room = self._phones[-1][-1].end if self._phones else hearing.start, hearing.seconds
            starts, ends = boundaries(cues, hearing.landmarks, hearing.start, room)
            self._phones += phones_of(cues, starts, ends, hearing.seconds)
            self._said.add(cues)
        if groups:
            hearing.forget(self._walk.settled)
