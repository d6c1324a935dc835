"""Praat's raw tracks of open speech at several ceilings, from which labels are made."""

from dataclasses import dataclass

import numpy as np
import parselmouth
from tqdm import tqdm

from models import corpora
from models.cache import cached
from models.corpora import RATE, Part, Utterance

CEILINGS = (4500, 5000, 5500, 6000, 6600)
STEP = 0.01
# Many speakers teach more than much of a few, so only the start of each utterance is used.
SECONDS = {"librispeech-unlabelled": 12, "librispeech": 6, "speechocean": 4}


@dataclass(frozen=True)
class Tracked:
    """Frame i is at i * STEP seconds. NaN marks what Praat did not find."""

    utterance: Utterance
    samples: np.ndarray
    f0: np.ndarray  # (frames,)
    formants: np.ndarray  # (ceilings, frames, 5)


def track(utterance: Utterance, samples: np.ndarray) -> Tracked:
    sound = parselmouth.Sound(samples.astype(float), RATE)
    times = np.arange(0, sound.duration, STEP)

    def on_grid(frames: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.interp(times, frames, np.where(values > 0, values, np.nan), np.nan, np.nan)

    pitch = sound.to_pitch(STEP, 60, 600)
    f0 = on_grid(pitch.xs(), pitch.selected_array["frequency"])
    formants = np.empty((len(CEILINGS), len(times), 5), np.float32)
    for row, ceiling in zip(formants, CEILINGS, strict=True):
        found = sound.to_formant_burg(STEP, 5, ceiling)
        for n in range(5):
            values = parselmouth.praat.call(found, "To Matrix", n + 1).values[0]
            row[:, n] = on_grid(found.xs(), values)
    return Tracked(utterance, samples, f0, formants)


def tracked(corpus: str, part: Part) -> list[Tracked]:
    def make() -> list[Tracked]:
        utterances = tqdm(corpora.sentences(corpus, part), f"Praat on {corpus}, {part}")
        return [track(u, corpora.read(u.path)[: SECONDS[corpus] * RATE].copy()) for u in utterances]

    return cached(f"praat-{corpus}-{part}", make)
