"""Fits each consonant kind's confidence to how often its peaks are right."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from models.corpora import RATE
from models.landmarks.consonant_marks import consonant_marks, is_unscored, match
from models.landmarks.listening import NO_MLP, listen
from models.landmarks.speech import Speech
from rtfront._kernels.consonant_branch import ConsonantBranch
from rtfront._kernels.stream import FRAME_LEAD, FRAME_SAMPLES, FRAME_TYPE, FRAMES_KEPT
from rtfront.analysis.landmarks import detectors
from rtfront.analysis.landmarks.detectors import CONSONANT_DELAY, CONSONANT_KINDS
from rtfront.analysis.landmarks.layers import Weights

TOLERANCE = 0.03
UNCALIBRATED = np.tile(np.array([1, 0], "f4"), (len(CONSONANT_KINDS), 1))


def peaks(samples: np.ndarray, weights: Weights) -> Sequence[tuple[str, float, float]]:
    """The kind, time and height of each, however low."""
    frames = listen(samples, detectors.learned({**weights, **NO_MLP})).frames
    ring = np.zeros(FRAMES_KEPT, FRAME_TYPE)
    branch, found = ConsonantBranch(ring, 0, detectors.consonant_layers(weights), UNCALIBRATED), []
    for first in range(0, len(frames), FRAMES_KEPT // 2):
        numbers = np.arange(first, min(first + FRAMES_KEPT // 2, len(frames)))
        ring[numbers % FRAMES_KEPT] = frames[numbers]
        for place, kind, _, _, height, _ in branch.advance(numbers[-1] + 1):
            sample = (place + 1) * FRAME_SAMPLES - FRAME_LEAD - CONSONANT_DELAY
            found.append((CONSONANT_KINDS[kind], sample / RATE, height))
    return found


def calibrate(recordings: Iterable[Speech], weights: Weights) -> np.ndarray:
    """For each kind, the line from a peak's height to its confidence, both as log odds."""
    cases: dict[str, list[tuple[float, bool]]] = {kind: [] for kind in CONSONANT_KINDS}
    for speech in recordings:
        found = sorted(peaks(speech.samples, weights), key=lambda peak: -peak[2])
        hits = match([peak[:2] for peak in found], consonant_marks(speech.phones), TOLERANCE)
        for (kind, time, height), hit in zip(found, hits, strict=True):
            if hit or not is_unscored(time, speech.phones, TOLERANCE):
                cases[kind].append((logit(min(height, 0.999)), hit is not None))
    return np.array([_fit(*np.array(cases[kind]).T) for kind in CONSONANT_KINDS], np.float32)


def _fit(odds: np.ndarray, right: np.ndarray) -> np.ndarray:
    def loss(line: np.ndarray) -> float:
        return float(np.logaddexp(0, (1 - 2 * right) * (line[0] * odds + line[1])).mean())

    return minimize(loss, [1, 0]).x
