"""Sound with what is known of its formants: the one shape that every source of data takes."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import signal

from models.corpora import RATE, Word, read
from models.synthesizer import FRAME


@dataclass(frozen=True)
class Clip:
    """Frame i is centred on sample (i + 0.5) * FRAME. NaN marks what is not known."""

    samples: np.ndarray
    formants: np.ndarray  # (frames, 4)
    f0: np.ndarray  # (frames,), 0 where unvoiced
    interest: np.ndarray  # (frames,): how often to cut a window here, where 1 is usual
    bandwidths: np.ndarray | None = None
    top: float = RATE / 2  # of the band that the samples hold


def frame_times(samples: np.ndarray) -> np.ndarray:
    return (np.arange(len(samples) // FRAME) + 0.5) * FRAME / RATE


def interpolate(times: np.ndarray, known_times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each column of `values`, and NaN outside the known times."""
    return np.column_stack([np.interp(times, known_times, v, np.nan, np.nan) for v in values.T])


def speed_up(clip: Clip, steps: int) -> Clip:
    """Plays the clip faster by steps / 32, which moves every frequency by a known factor."""
    factor = 1 + steps / 32
    samples = signal.resample_poly(clip.samples, 32, 32 + steps).astype(np.float32)
    frames = ((np.arange(len(samples) // FRAME) + 0.5) * factor).astype(int)
    frames = frames.clip(max=len(clip.f0) - 1)
    formants, f0 = factor * clip.formants[frames], factor * clip.f0[frames]
    return replace(clip, samples=samples, formants=formants, f0=f0, interest=clip.interest[frames])


def word_clip(word: Word) -> Clip:
    """A Hillenbrand word: its corrected contour, through its corrected steady state."""
    samples = read(word.path)
    times, (start, end, _) = frame_times(samples), word.phones[0]
    knots = np.r_[start + (end - start) * np.arange(1, 9) / 10, word.steady_time]
    values, order = np.vstack([word.contour, word.formants[:3]]), np.argsort(knots)
    steady = np.abs(times - word.steady_time) < 0.035
    contour = interpolate(times, knots[order], values[order])
    contour = np.where(np.isnan(contour) & steady[:, None], word.formants[:3], contour)
    formants = np.column_stack([contour, np.where(steady, word.formants[3], np.nan)])
    interest = np.isfinite(contour[:, 0]) * (1.0 + 3 * (np.abs(times - word.steady_time) < 0.01))
    return Clip(samples, formants, np.where(steady, word.f0, np.nan), interest)
