"""Lexical access: ranks a list of words against an utterance's landmarks and features."""

from collections.abc import Iterable, Mapping

import numpy as np

from rtfront._kernels.lexicon import align
from rtfront.analysis.laff import layers
from rtfront.analysis.laff.expected_landmarks import Expected, expected_landmarks
from rtfront.analysis.laff.heard_landmarks import COLUMNS, describe, in_order, scaled
from rtfront.analysis.phones.pronunciation import ARPABET_CONSONANTS, phones
from rtfront.errors import InputError

WEIGHTS = layers.FOLDER / "lexicon.npz"
# About half a minute of speech. Time and memory grow with landmarks times words.
MOST_LANDMARKS = 1000


class Lexicon:
    """A list of words to choose among. Nothing is trained on them, and any thread may use it.

    Args:
        words: each word's pronunciation, or a list of several, in ARPABET ("f ay v") or IPA.
    """

    def __init__(self, words: Mapping[str, str | Iterable[str]]) -> None:
        if not (isinstance(words, Mapping) and words):
            raise InputError(
                'there are no words with pronunciations; give a dict such as {"five": "f ay v"}'
            )
        numbers: dict[Expected, int] = {}
        spellings, counts = [], []
        for word, pronunciations in words.items():
            variants = _variants(word, pronunciations)
            spellings += [[numbers.setdefault(e, len(numbers)) for e in v] for v in variants]
            counts.append(len(variants))
        self._words = np.fromiter(words, object, len(words))
        self._first_variants = np.cumsum(counts) - counts
        self._tree = _prefix_tree(spellings)
        self._layers = layers.load(WEIGHTS)
        traits, arrays = layers.trait_table(numbers, self._layers.traits), self._layers.arrays
        self._match, self._miss = traits @ arrays["match"], traits @ arrays["miss"]

    def rank(
        self, events: Iterable[object], *, limit: int | None = None
    ) -> list[tuple[str, float]]:
        """Every word with the probability that it is the one said, the best first.

        `events` are those of one word or phrase, in any order. `Landmark`, `Consonant` and
        `VowelEnd` count, and the rest are passed over. Without a landmark the list is empty.
        `limit` keeps only that many words, which is quicker with a large lexicon.
        """
        if not (limit is None or (isinstance(limit, int) and limit > 0)):
            raise InputError(f"the limit is {limit!r}; give a whole number from 1")
        marks, ends = in_order(events)
        if len(marks) > MOST_LANDMARKS:
            raise InputError(
                f"there are {len(marks)} landmarks, and the limit is {MOST_LANDMARKS}; "
                "give the events of one word at a time"
            )
        if not marks:
            return []
        rows = describe(marks, ends)
        scores = np.maximum.reduceat(self._scores(rows), self._first_variants).astype(float)
        odds = np.exp(scores - scores.max())
        if limit is None or limit >= len(scores):
            order = np.argsort(-scores, kind="stable")
        else:
            best = np.flatnonzero(scores >= np.partition(scores, -limit)[-limit])
            order = best[np.argsort(-scores[best], kind="stable")[:limit]]
        chances = odds[order] / odds.sum()
        return list(zip(self._words[order].tolist(), chances.tolist(), strict=True))

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        """Of each pronunciation. A landmark is read with its neighbours, a gap from its ends."""
        layer, inputs = self._layers.rectified, scaled(rows)
        heard = layer("hear", inputs)
        heard += layer("context", _windows(heard, 3))
        marks, gaps = layer("landmark", _windows(heard, 3)), layer("gap", _windows(heard, 2))
        one = np.ones((len(gaps), 1), np.float32)  # for the biases
        matched = self._match @ np.hstack([marks, inputs[:, COLUMNS["kind"]], one[1:]]).T
        missed = np.minimum(self._miss @ np.hstack([gaps, one]).T, 0)
        return align(matched, missed, *self._tree)


def _windows(rows: np.ndarray, width: int) -> np.ndarray:
    """Each run of so many rows side by side, with a row of zeros beyond each end."""
    padded = np.zeros((len(rows) + 2, rows.shape[1]), np.float32)
    padded[1:-1] = rows
    return np.hstack([padded[n : len(padded) - width + 1 + n] for n in range(width)])


def _variants(word: str, pronunciations: str | Iterable[str]) -> list[list[Expected]]:
    several = isinstance(pronunciations, Iterable) and not isinstance(pronunciations, str)
    texts = list(pronunciations) if several else [pronunciations]
    if not (texts and all(isinstance(text, str) for text in texts)):
        raise InputError(
            f'{word!r} has the pronunciation {pronunciations!r}; give one like "f ay v"'
        )
    if len(texts) > 1 and any(str(text).lower() in ARPABET_CONSONANTS for text in texts):
        raise InputError(f"{word!r} has a list of phones; write them with spaces, as one string")
    try:
        return [expected_landmarks(phones(str(text))) for text in texts]
    except InputError as error:
        raise InputError(f"in the pronunciation of {word!r}, {error}") from None


def _prefix_tree(spellings: list[list[int]]) -> tuple[np.ndarray, ...]:
    """As `align` takes it. Words that begin alike share the work."""
    steps: list[int] = []
    depths: list[int] = []
    ends, previous = [0] * len(spellings), [-1]
    for number in sorted(range(len(spellings)), key=spellings.__getitem__):
        spelling, shared = spellings[number], 0
        while shared < len(previous) and spelling[shared] == previous[shared]:
            shared += 1
        steps += spelling[shared:]
        depths += range(shared, len(spelling))
        ends[number], previous = len(steps) - 1, spelling
    return tuple(np.array(column, np.int32) for column in (steps, depths, ends))
