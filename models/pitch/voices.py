"""Sounds whose F0 is known, or known to be absent."""

import math
from collections.abc import Iterator

import numpy as np
import parselmouth
import soundfile
from scipy import ndimage, signal
from tqdm import tqdm

from models import corpora
from models.acoustics import Rng, log_uniform
from models.cache import stage
from models.corpora import RATE
from models.formants.clips import Clip, frame_times
from models.formants.synthetic import FRAMES, wander
from models.synthesizer import FRAME

_ONE_IN = {"common-voice": 11, "librispeech-unlabelled": 1, "speechocean": 5}
_SECONDS = 3  # of each utterance
# Beyond what can be found on both sides, so that the network learns to give none there.
LOWEST, HIGHEST = 32, 1600


def with_f0(samples: np.ndarray, f0: np.ndarray) -> Clip:
    unknown = np.full((len(f0), 4), np.nan)
    return Clip(samples.astype(np.float32), unknown, f0, np.isfinite(f0).astype(float))


def agreed_f0(samples: np.ndarray) -> np.ndarray:
    """Model-labelled: where two of Praat's methods agree, within the voice's own range."""
    sound, times = parselmouth.Sound(samples.astype(float), RATE), frame_times(samples)
    first, second = (
        np.interp(times, pitch.xs(), pitch.selected_array["frequency"])
        for pitch in (
            sound.to_pitch_ac(0.01, 60, pitch_ceiling=700),
            sound.to_pitch_cc(0.01, 60, pitch_ceiling=700, voicing_threshold=0.4),
        )
    )
    voiced = ndimage.minimum_filter1d(first, 3) > 0.8 * first
    voiced &= np.abs(first - second) < 0.04 * first
    usual = np.median(first[voiced]) if voiced.any() else 0
    voiced &= (first > 0.62 * usual) & (first < 1.75 * usual)
    unvoiced = ndimage.maximum_filter1d(first + second, 3) == 0
    return np.where(voiced, second, np.where(unvoiced, 0, np.nan))


@stage
def real(scale: float) -> list[Clip]:
    """The first seconds of sentences, by many speakers of many languages and ages."""
    paths = [
        path
        for corpus, step in _ONE_IN.items()
        for path in corpora.sounds(corpus)[:: math.ceil(step / scale)]
        if corpora.part_of(corpora.speaker_of(path)) == "train"
    ]
    starts = (soundfile.read(path, _SECONDS * RATE, dtype="float32")[0] for path in tqdm(paths))
    return [with_f0(samples, agreed_f0(samples)) for samples in starts]


def tone(rng: Rng) -> Clip:
    """A sine or a few harmonics, as in a hum, a falsetto or a test. Mains hum is no voice."""
    mains = rng.random() < 0.15
    f0 = log_uniform(rng, 65, HIGHEST) * wander(rng, rng.choice([0, 0.02]))
    f0 = np.full(FRAMES, rng.choice([50.0, 60.0])) if mains else f0
    phase = 2 * np.pi * np.cumsum(np.repeat(f0, FRAME)) / RATE
    numbers = np.arange(2, min(int(7000 / f0.max()), rng.choice([1, 3, 5 if mains else 20])) + 1)
    gains = numbers ** -rng.uniform(1, 3) * rng.lognormal(0, 0.8, len(numbers))
    phases = numbers[:, None] * phase + rng.uniform(0, 7, (len(numbers), 1))
    return with_f0(0.1 * (np.sin(phase) + gains @ np.sin(phases)), 0 * f0 if mains else f0)


def ringing(rng: Rng) -> Clip:
    """Noise through a narrow resonance, which matches itself as a high voice does."""
    hertz = log_uniform(rng, 60, 1400)
    peak = signal.iirpeak(hertz, max(hertz / log_uniform(rng, 50, 300), 0.5), RATE)
    return with_f0(signal.lfilter(*peak, rng.normal(0, 0.1, FRAMES * FRAME)), np.zeros(FRAMES))


def between_pauses(rng: Rng, clip: Clip) -> Clip:
    """So that a stream also meets starts and ends."""
    pause, ramp = int(rng.integers(8, 20)), int(rng.integers(2, 8))
    edge = np.minimum(np.arange(len(clip.samples)) / (ramp * FRAME), 1)
    f0 = np.pad(np.pad(clip.f0[2:-2], 5, constant_values=np.nan), pause - 3)
    return with_f0(np.pad(clip.samples * edge * edge[::-1], pause * FRAME), f0)


def pieces(clip: Clip, frames: int = 200) -> Iterator[Clip]:
    for at in range(0, len(clip.f0) - frames + 1, frames):
        yield with_f0(clip.samples[at * FRAME :][: frames * FRAME], clip.f0[at:][:frames])
