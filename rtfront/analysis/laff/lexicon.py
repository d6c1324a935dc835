"""Lexical access: ranks a list of words against an utterance's landmarks and phones."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple, overload

import numpy as np

from rtfront._kernels.lexicon import align
from rtfront.analysis.laff import layers
from rtfront.analysis.laff.expected_landmarks import Expected, expected_landmarks
from rtfront.analysis.laff.heard_landmarks import COLUMNS, describe, in_order, scaled
from rtfront.analysis.laff.heard_phones import heard_phones
from rtfront.analysis.landmarks.layers import Weights
from rtfront.analysis.phones.pronunciation import phones
from rtfront.analysis.phones.spelling import spelled
from rtfront.analysis.phones.table import BY_IPA, FROM_ARPABET
from rtfront.analysis.words import judges
from rtfront.analysis.words.dictionary import Pronunciations, as_variants
from rtfront.errors import InputError

WEIGHTS = layers.FOLDER / "lexicon.npz"
# About half a minute of speech. Time and memory grow with landmarks times words.
MOST_LANDMARKS = 1000
_CONSONANT_NAMES = {
    name for name, ipa in FROM_ARPABET.items() if ipa in BY_IPA and BY_IPA[ipa].manner != "vowel"
}


class Weighed(NamedTuple):
    """What an utterance says of each pronunciation."""

    # (pronunciations, 2): the scores from landmarks, and from phones.
    scores: np.ndarray
    landmarks: int
    phones: int

    @property
    def source(self) -> str:
        return "landmarks" if not self.phones else "both" if self.landmarks else "phones"

    def cues(self, totals: np.ndarray) -> np.ndarray:
        """Of whether any of the words was said, given each pronunciation's total."""
        best = totals.argmax()
        mean = totals[best] + np.log(np.exp(totals - totals[best]).mean())
        return np.array([[mean, *self.scores[best], self.landmarks, self.phones]]) / 5


class Lexicon:
    """A list of words to choose among. Nothing is trained on them, and any thread may use it.

    Args:
        words: each word's pronunciation, or a list of several, in ARPABET ("f ay v") or IPA, as
            `rtfront.pronounce` gives them.
    """

    def __init__(self, words: Pronunciations) -> None:
        if not (isinstance(words, Mapping) and words):
            raise InputError(
                'there are no words with pronunciations; give a dict such as {"five": "f ay v"}'
            )
        numbers: dict[Expected, int] = {}
        spellings, counts = [], []
        self._pronunciations: list[str] = []
        for word, pronunciations in words.items():
            texts = as_variants(word, pronunciations)
            spellings += [
                [numbers.setdefault(e, len(numbers)) for e in v] for v in _expected(word, texts)
            ]
            counts.append(len(texts))
            self._pronunciations += texts
        self._words = np.fromiter(words, object, len(words))
        self._first_variants = np.cumsum(counts) - counts
        self._tree = _prefix_tree(spellings)
        self._layers = layers.load(WEIGHTS)
        traits, arrays = layers.trait_table(numbers, self._layers.traits), self._layers.arrays
        self._match, self._miss = traits @ arrays["match"], traits @ arrays["miss"]

    @overload
    def rank(
        self, events: Iterable[object], *, limit: int | None = None, none: Literal[False] = False
    ) -> list[tuple[str, float]]: ...
    @overload
    def rank(
        self, events: Iterable[object], *, limit: int | None = None, none: bool
    ) -> list[tuple[str | None, float]]: ...
    def rank(
        self, events: Iterable[object], *, limit: int | None = None, none: bool = False
    ) -> list[tuple[Any, float]]:
        """Every word with the probability that it is the one said, the best first.

        `events` are those of one word or phrase, in any order. `Landmark`, `Consonant`, `VowelEnd`
        and `Phone` count, and the rest are passed over. Without any the list is empty.
        `limit` keeps only that many words, which is quicker with a large lexicon. With `none`, the
        word None stands for "none of these", which is as likely beforehand as all the rest.
        """
        if not (limit is None or (isinstance(limit, int) and limit > 0)):
            raise InputError(f"the limit is {limit!r}; give a whole number from 1")
        if (weighed := self.weigh(events, judges.weights())) is None:
            return []
        totals = weighed.scores @ judges.weights()[f"lexicon.{weighed.source}"]
        scores, words = np.maximum.reduceat(totals, self._first_variants), self._words
        scores -= scores.max()
        if none:
            listed = judges.log_odds(f"listed.{weighed.source}", weighed.cues(totals))
            scores = np.append(scores, np.log(np.exp(scores).sum()) - listed)
            words = np.append(words, np.array(None))
        if limit is None or limit >= len(scores):
            order = np.argsort(-scores, kind="stable")
        else:
            best = np.flatnonzero(scores >= np.partition(scores, -limit)[-limit])
            order = best[np.argsort(-scores[best], kind="stable")[:limit]]
        odds = np.exp(scores)
        return list(zip(words[order].tolist(), (odds[order] / odds.sum()).tolist(), strict=True))

    def weigh(self, events: Iterable[object], weights: Weights) -> Weighed | None:
        """For `rank`, and for the recipe that makes its `weights`."""
        events = list(events) if isinstance(events, Iterable) else [events]
        (marks, ends), (numbers, confidences) = in_order(events), heard_phones(events)
        if (count := max(len(marks), len(numbers))) > MOST_LANDMARKS:
            raise InputError(
                f"there are {count} landmarks or phones, and the limit is {MOST_LANDMARKS}; "
                "give the events of one word at a time"
            )
        scores = np.zeros((len(self._pronunciations), 2))
        if marks:
            scores[:, 0] = self._by_landmarks(describe(marks, ends))
        if len(numbers):
            scores[:, 1] = self._by_phones(numbers, confidences, weights)
        return Weighed(scores, len(marks), len(numbers)) if count else None

    def _by_phones(
        self, numbers: np.ndarray, confidences: np.ndarray, weights: Weights
    ) -> np.ndarray:
        """By how often each phone is heard as each other, when in doubt and when sure."""
        doubtful, sure = weights["lexicon.heard_as"][:, :, numbers]
        matched = np.ascontiguousarray(doubtful + confidences * (sure - doubtful))
        inside, at_an_end = weights["lexicon.unheard"]
        missed = np.column_stack([at_an_end, *[inside] * (len(numbers) - 1), at_an_end])
        return align(matched, missed, *self._phone_tree)

    @cached_property
    def _phone_tree(self) -> tuple[np.ndarray, ...]:
        ways = map(spelled, self._pronunciations)
        return _prefix_tree([[number for phone in way for number in phone.numbers] for way in ways])

    def _by_landmarks(self, rows: np.ndarray) -> np.ndarray:
        """A landmark is read with its neighbours, a gap from its ends."""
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


def _expected(word: str, texts: tuple[str, ...]) -> list[list[Expected]]:
    if len(texts) > 1 and any(text.lower() in _CONSONANT_NAMES for text in texts):
        raise InputError(f"{word!r} has a list of phones; write them with spaces, as one string")
    try:
        return [expected_landmarks(phones(text)) for text in texts]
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
