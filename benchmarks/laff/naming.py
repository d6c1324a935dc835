"""Naming vowels that are said alone, before and after hearing the speaker."""

from itertools import chain
from statistics import mean

from benchmarks.laff.english import hear, tokens
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import Part
from models.laff import speakers
from models.laff.hearing import Setting
from models.landmarks.speech import load
from rtfront import FeatureDetector, VowelEnd

# Each inventory, and the English vowels that stand for its own.
_SAID_AS = {
    "i e a o u": ["iy ey aa ow uw"],
    "i ɛ a ɔ u": ["iy eh aa ao uw", "ih eh aa ao uh", "ey eh aa ao ow"],
}
Said = list[tuple[VowelEnd, str]]


def right(inventory: list[str], before: Said, asked: Said) -> tuple[list[bool], list[bool]]:
    """With a new detector for each vowel, and with one that has heard `before`."""
    detector = FeatureDetector(inventory)
    for end, _ in before:
        detector.detect(end)
    return (
        [FeatureDetector(inventory).detect(end).ipa == ipa for end, ipa in asked],
        [detector.detect(end).ipa == ipa for end, ipa in asked],
    )


@table("inventory | said as | vowels | a new detector | after hearing each twice")
def five_vowels(part: Part = "test") -> Rows:
    """The test talkers' /hVd/ words stand for a language's vowels, some of them more open than its
    letters. A detector hears each word 2.5% slower and faster, and then names it. In each of PJS's
    songs it hears ten vowels, and names the rest.
    """
    paces = (0.975, 1.025, 1)
    rounds = [hear(speakers.WORDS, part, lambda _, p=p: Setting(pace=p)) for p in paces]  # type: ignore[misc]
    for inventory, ways in _SAID_AS.items():
        for way in ways:
            names, scores = dict(zip(way.split(), inventory.split(), strict=True)), []
            for person in zip(*rounds, strict=True):
                first, second, third = (
                    [
                        (token.end, names[token.said.arpabet])
                        for token in chain(*words)
                        if token.end and token.said and token.said.arpabet in names
                    ]
                    for words in person
                )
                scores.append(right(inventory.split(), first + second, third))
            yield _row(inventory, f"English {way}", scores)
    if part == "test":
        scores = [_sung(song) for song in corpora.transcribed("songs")]
        yield _row("i e a o u", "Japanese, sung", scores)


def _sung(song: corpora.Utterance) -> tuple[list[bool], list[bool]]:
    (heard,) = tokens(speakers.hear("", [load(song)], Setting()))
    said = [(t.end, t.said.letter.replace("ɯ", "u")) for t in heard if t.end and t.said]
    return right(list("ieaou"), said[:10], said[10:])


def _row(inventory: str, said: str, scores: list[tuple[list[bool], list[bool]]]) -> list[object]:
    new, adapted = (list(chain(*column)) for column in zip(*scores, strict=True))
    return [inventory, said, len(new), 100.0 * mean(new), 100.0 * mean(adapted)]
