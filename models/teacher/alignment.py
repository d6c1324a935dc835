"""Finds a recording's phones in the teacher's probabilities, with its words or without."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from models.corpora import Phone
from models.phones import AFFRICATES, FRICATIVES, STOPS, VOWELS, in_english, labelled
from models.teacher.transcripts import Variants
from rtfront._kernels.search import Search
from rtfront.analysis.phones.graphs import START, STATES, GraphBuilder, loop_phone, phone_loop
from rtfront.analysis.phones.table import NUMBER, PAUSE, PHONES

# The log-likelihood that a frame gains by its phone. Forced alignment leaves a quarter of vowels
# 40 ms or less; this gives them the frames that are in doubt, but not a stop's closure.
_GENEROSITY = np.repeat(
    [1 if p in (*VOWELS, *STOPS, *AFFRICATES) else 0.3 * (p in FRICATIVES) for p in PHONES], STATES
)
_PAUSE_COST, _DROP_COST, _PHONE_COST, _BEAM = 6, 5, 3, 150
_OFTEN_DROPPED = ("t", "d", "h", "j", "ʁ", "ɣ", "r", "ə")


def follows(strings: Iterable[Sequence[Phone]]) -> np.ndarray:
    """The log-probability of each phone after each."""
    counts = np.full((len(PHONES), len(PHONES)), 0.5)
    for phones in strings:
        numbers = [NUMBER[getattr(p, "phone", p)] for _, _, p in phones if getattr(p, "begins", 1)]
        np.add.at(counts, (numbers[:-1], numbers[1:]), 1)
    return np.log(counts / counts.sum(axis=1, keepdims=True))


class Aligner:
    """`prior` is each column's share of what the teacher learned from."""

    def __init__(self, prior: np.ndarray, follows: np.ndarray) -> None:
        # Until a phone has been learned, the nearest English one stands for it.
        known = [p if prior[STATES * NUMBER[p]] else in_english(p) for p in PHONES]
        self._columns = np.array([STATES * NUMBER[p] + k for p in known for k in range(STATES)])
        self._bias = (_GENEROSITY - 0.5 * np.log(prior[self._columns] + 1e-4)).astype(np.float32)
        self._loop = phone_loop(follows - _PHONE_COST)

    def align(self, posteriors: np.ndarray, words: list[Variants]) -> tuple[list[Phone], float]:
        """The phones, and the mean log-probability of the right one while someone speaks."""
        posteriors = posteriors.take(self._columns, axis=1)
        scores = np.log(posteriors + np.float32(1e-5)) + self._bias
        if words:
            builder, end = _spelling(words)
            (search := Search(builder.build(), _BEAM)).advance(scores)
            steps = [(builder.columns[node] // STATES, at) for node, at, _ in search.path(end)]
        else:
            (search := Search(self._loop, 20)).advance(scores)
            steps = [(loop_phone(node), at) for node, at, _ in search.path()]
        chances = sum(posteriors[:, state::STATES] for state in range(STATES))
        phones: list[Phone]
        phones, fit, spoken = [], 0.0, 0
        for (number, first), (_, stop) in pairwise([*steps, (0, len(scores))]):
            inside = np.asarray(chances)[first:stop]
            mean = inside.mean(axis=0)
            own, mean[number] = mean[number], -1
            rival = int(mean.argmax())
            doubt = float(mean[rival] / (own + mean[rival] + 1e-9))
            phones.append((first / 100, stop / 100, labelled(PHONES[number], PHONES[rival], doubt)))
            fit += float(np.log(inside[:, number] + 1e-3).sum())
            spoken += (stop - first) * (number != 0)
        return phones, fit / spoken if spoken else -np.inf


def _spelling(words: list[Variants]) -> tuple[GraphBuilder, int]:
    """The words in order, with a pause between any two, and the node at which they have ended."""
    builder = GraphBuilder()

    def maybe(phone: str, before: int, said: float, left_out: float | None) -> int:
        last, after = builder.phone(NUMBER[phone], before, said), builder.node()
        builder.arc(last, after)
        if left_out is not None:
            builder.arc(before, after, left_out)
        return after

    at = maybe(PAUSE, START, 0, 0)
    for number, variants in enumerate(words, 1):
        ends = []
        for phones in variants:
            ends.append(at)
            for phone in phones:
                droppable = phone in _OFTEN_DROPPED and len(phones) > 1
                ends[-1] = maybe(phone, ends[-1], 0, -_DROP_COST if droppable else None)
        joined = builder.node()
        for end in ends:
            builder.arc(end, joined)
        at = maybe(PAUSE, joined, -_PAUSE_COST * (number < len(words)), 0)
    return builder, at
