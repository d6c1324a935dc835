"""How well phones that somebody else placed, or rival texts, fit a sound."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.search import Search
from rtfront.analysis.phones.table import NUMBER, nearest
from rtfront.analysis.words.evidence import ANY_SPEECH, by_phone, evidence_for, nearest_in_english
from rtfront.analysis.words.hearing import FRAME, Hearing
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.text_graph import TextGraph

# Neighbouring frames say much the same, so a phone's count as only one or two witnesses.
_FRAME_WEIGHT = 0.15


def phone_fits(
    blocks: Iterable[ArrayLike],
    rate: int,
    phones: Sequence[tuple[float, float, str]],
    channel: int | None = None,
) -> np.ndarray:
    """For each start, end and IPA, the mean probability of that phone or of one much like it.

    It is NaN for an unknown phone, and for one outside the sound.
    """
    numbers = np.array([NUMBER.get(nearest(ipa) or "", -1) for _, _, ipa in phones], int)
    starts, stops = (np.array([p[:2] for p in phones]).reshape(-1, 2).T / FRAME).round().astype(int)
    sums, counts = np.zeros((2, len(phones)))
    hearing, alike = Hearing(rate, channel), nearest_in_english()
    for probabilities in hearing.all(blocks):
        count = len(probabilities)
        low, high = ((edges - hearing.frames + count).clip(0, count) for edges in (starts, stops))
        now = np.flatnonzero((low < high) & (numbers >= 0))
        totals = np.pad(by_phone(probabilities) @ alike, ((1, 0), (0, 0))).cumsum(axis=0)
        sums[now] += totals[high[now], numbers[now]] - totals[low[now], numbers[now]]
        counts[now] += high[now] - low[now]
        hearing.forget(hearing.frames)
    return sums / np.where(counts, counts, np.nan)


def compare(samples: ArrayLike, rate: int, scripts: Sequence[Sequence[ScriptWord]]) -> list[float]:
    """The probability of each of some short texts, if the sound says one of them."""
    evidence = evidence_for(word for script in scripts for word in script)
    texts = [TextGraph(script) for script in scripts]
    searches = [Search(text.graph) for text in texts]
    for probabilities in Hearing(rate).all([samples]):
        scores = evidence.scores(probabilities)
        scores[:, ANY_SPEECH] = -100  # or every wrong text would fit equally well
        for search in searches:
            search.advance(scores)
    totals = np.array([s.score(text.last) for s, text in zip(searches, texts, strict=True)])
    odds = np.exp(_FRAME_WEIGHT * (totals - totals.max()))
    return (odds / odds.sum()).tolist()
