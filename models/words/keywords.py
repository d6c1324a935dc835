"""Examples of what the spotter finds, where a keyword was said and where it was not."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from models.acoustics import Rng
from models.words.fitting import Examples
from rtfront.analysis.words.keywords import Keywords, Spotter
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.text_graph import Placed

# A confidence is that of a word that is said this many times in an hour of talk, or that is one of
# this many things that someone may say alone.
TIMES_AN_HOUR, THINGS_SAID_ALONE = 12, 40
_STRANGERS = 200
_FRAMES_AN_HOUR = 360_000


class Spotted:
    """Each recording is searched for its own words, and for some that it lacks."""

    def __init__(self, vocabulary: Sequence[ScriptWord]) -> None:
        self._vocabulary = list({word.text.lower(): word for word in vocabulary}.values())
        # By kind of word: how often one was said, and how often it would be at the assumed rate.
        self._said: Counter[tuple[bool, int]] = Counter()
        self._expected: dict[tuple[bool, int], float] = defaultdict(float)
        self.found: list[tuple[np.ndarray, bool, tuple[bool, int]]] = []

    def add(
        self, rng: Rng, probabilities: np.ndarray, script: list[ScriptWord], true: list[Placed]
    ) -> None:
        alone = len(script) == 1
        said = [(script[word.number], word.starts[0], word.stops[-1]) for word in true]
        chosen = rng.permutation(len(self._vocabulary))[:_STRANGERS]
        strangers = [self._vocabulary[n] for n in chosen]
        words = list({w.text.lower(): w for w in [*strangers, *(w for w, _, _ in said)]}.values())
        rate = TIMES_AN_HOUR * len(probabilities) / _FRAMES_AN_HOUR
        for word in words:
            self._expected[_kind(word, alone)] += 1 / THINGS_SAID_ALONE if alone else rate
        self._said.update(_kind(word, alone) for word, _, _ in said)
        spotter = Spotter(Keywords(words))
        for cues, _ in [*spotter.hear(probabilities), *spotter.finish()]:
            for found, row in zip(cues.words, cues.of_words(), strict=True):
                word, middle = words[found.number], (found.starts[0] + found.stops[-1]) / 2
                there = [other for other, start, stop in said if start <= middle < stop]
                right = any(other.text.lower() == word.text.lower() for other in there)
                if right or not any(_is_akin(word, other) for other in there):
                    self.found.append((row, right, _kind(word, alone)))

    def examples(self) -> Examples:
        rows, right, kinds = zip(*self.found, strict=True)
        weights = [self._expected[kind] / max(self._said[kind], 1) for kind in kinds]
        (examples := Examples()).add(np.array(rows), right, np.where(right, weights, 1))
        return examples


def _kind(word: ScriptWord, alone: bool) -> tuple[bool, int]:
    return alone, min(len(word.variants[0]), 9)


def _is_akin(word: ScriptWord, other: ScriptWord) -> bool:
    """Nobody could tell "there" from "their", and few would want to miss "computers"."""
    sounds = [{tuple(p.numbers for p in way) for way in w.variants} for w in (word, other)]
    return bool(sounds[0] & sounds[1]) or word.text.lower()[:5] == other.text.lower()[:5]
