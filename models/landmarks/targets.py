"""Turns scenes into the arrays that the cue network learns from."""

from dataclasses import dataclass

import numpy as np
from tqdm import trange

from models.corpora import VOWELS
from models.landmarks.listening import BAND_ONLY, frame_times, listen
from models.landmarks.scenes import SECONDS, Scene, Stage
from models.landmarks.speech import NUCLEI
from rtfront._kernels.stream import FEATURE_COUNT
from rtfront.analysis.landmarks.design import LEARNED_DELAY

FRAMES = 100 * SECONDS
CONSONANTS = "b ch d dh f g hh jh k l m n ng p r s sh t th v w y z zh"
PHONES = ["sil", *sorted(VOWELS), *CONSONANTS.split()]
# A long vowel's landmark comes this soon after its onset, so that it fires promptly.
LATEST = 0.09


@dataclass(frozen=True)
class Examples:
    """Each array is (scenes, FRAMES, …), and describes the sound that the network is asked of."""

    features: np.ndarray
    phone: np.ndarray  # an index into PHONES, or -1
    in_vowel: np.ndarray
    vowel: np.ndarray  # counts the vowels of a scene from 1; 0 where no landmark may be
    merit: np.ndarray  # up to 1: how good a place this is for its vowel's landmark


def make_examples(stage: Stage, count: int, seed: int) -> Examples:
    shape = (count, FRAMES)
    labels = (np.zeros(shape, kind) for kind in (np.int8, bool, np.uint8, np.float16))
    examples = Examples(np.empty((*shape, FEATURE_COUNT), np.float16), *labels)
    for row in trange(count, desc="making scenes", mininterval=2):
        _fill(examples, row, stage.scene(np.random.default_rng([seed, row])))
    return examples


def _fill(examples: Examples, row: int, scene: Scene) -> None:
    examples.features[row] = listen(scene.samples).frames["features"]
    times = frame_times(FRAMES, LEARNED_DELAY)
    band = listen(scene.clean).frames["band"]
    band = np.interp(times, frame_times(FRAMES, BAND_ONLY.delay), band)
    count = 0
    for start, end, label in scene.phones:
        first, stop = np.searchsorted(times, [start, end])
        examples.phone[row, first:stop] = PHONES.index(label) if label in PHONES else -1
        if label not in NUCLEI or first == stop:
            continue
        examples.in_vowel[row, first:stop] = True
        span, count = slice(first, min(stop, first + 30)), count + 1
        best = min((start + end) / 2, start + LATEST)
        spread = np.clip((end - start) / 4, 0.012, 0.03)
        near = np.exp(-0.5 * ((times[span] - best) / spread) ** 2)
        # Aligned boundaries are rough. The band's energy says where the mouth really was open.
        merit = (near + 0.02) * 10 ** ((band[span] - band[span].max()) / 30)
        examples.vowel[row, span], examples.merit[row, span] = count, merit / merit.max()
