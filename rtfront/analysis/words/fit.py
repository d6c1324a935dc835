"""How well rival texts fit a short sound, when each has to account for all of its speech."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.search import Search
from rtfront.analysis.words.evidence import by_phone, evidence_for
from rtfront.analysis.words.hearing import Hearing
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.text_graph import TextGraph

# Neighbouring frames say much the same, so a phone's count as only one or two witnesses.
_FRAME_WEIGHT = 0.15
# What a text may lose to speech of any kind in each frame. The hardest learners lose up to 0.7, and
# another sentence's text about 1.2.
_MOST_LOSS = 0.85
# Clarity is the mean probability of the likeliest phone. From that of unclear learners up, a text
# must gain this much more over its decoys in each frame.
_UNCLEAR, _MARGIN = 0.62, 4.0
# How far round a text is turned to make each decoy, after the text itself in the same plain form.
_TURNS = np.array([0, *np.linspace(0.2, 0.8, 8)])


def compare(samples: ArrayLike, rate: int, scripts: Sequence[Sequence[ScriptWord]]) -> list[float]:
    """The probability of each text, if the sound says one of them."""
    totals = _forced_gains(np.concatenate(list(Hearing(rate).all([samples]))), scripts)
    odds = np.exp(_FRAME_WEIGHT * (totals - totals.max()))
    return (odds / odds.sum()).tolist()


def was_attempted(probabilities: np.ndarray, script: Sequence[ScriptWord]) -> bool:
    """Whether a text that fits poorly may yet have been said, as by a learner.

    It must not fit too badly. The clearer the speech, the more it must also beat decoys: the same
    phones, begun at other places.
    """
    phones = [
        phone._replace(after_gap=phone.after_gap or not at)
        for word in script
        for at, phone in enumerate(word.variants[0])
    ]
    turned = (phones[at:] + phones[:at] for at in (_TURNS * len(phones)).round().astype(int))
    decoys = [
        [ScriptWord("", ((first._replace(after_gap=False), *rest),))] for first, *rest in turned
    ]
    chances = by_phone(probabilities)
    speech = np.maximum(1 - chances[:, 0], 1e-6)
    own, plain, *others = _forced_gains(probabilities, [script, *decoys]) / speech.sum()
    surest = (chances @ evidence_for(script).pooling)[:, 1:].max(axis=1)
    margin = _MARGIN * (np.average(surest, weights=speech) - _UNCLEAR)
    return bool(own > -_MOST_LOSS and plain > np.mean(others) + margin)


def _forced_gains(probabilities: np.ndarray, scripts: Sequence[Sequence[ScriptWord]]) -> np.ndarray:
    """What each text gains over speech of any kind."""
    evidence = evidence_for(word for script in scripts for word in script)
    scores, totals = evidence.scores(probabilities, all_told=True), []
    for text in map(TextGraph, scripts):
        (search := Search(text.graph)).advance(scores)
        totals.append(search.score(text.last))
    return np.array(totals)
