"""Synthetic voices that glide between vowels of no one language."""

import numpy as np
from scipy import linalg, ndimage, signal

from models.acoustics import Rng, log_uniform
from models.formants.clips import Clip
from models.synthesizer import FRAME, random_bandwidths, random_scale, random_vowel, synthesize

FRAMES = 80
_SUNG = 450  # Hz


def wander(rng: Rng, depth: float) -> np.ndarray:
    """A smooth random factor for each frame."""
    knots = rng.normal(0, depth, rng.integers(2, 9))
    return np.exp(np.interp(np.linspace(0, len(knots) - 1, FRAMES), np.arange(len(knots)), knots))


def _trajectory(rng: Rng, scale: float) -> np.ndarray:
    def target() -> np.ndarray:
        vowel = random_vowel(rng, scale)
        if rng.random() < 0.15:  # no real tract, but users test with such vowels
            vowel *= np.exp(rng.normal(0, [0.15, 0.1, 0.08, 0.08]))
            vowel[0] = max(vowel[0], 210)
        for n in range(1, 4):
            vowel[n] = max(vowel[n], vowel[n - 1] + 140)
        return vowel

    held = rng.random() < 0.45
    pieces: list[np.ndarray] = []
    here = target()
    while sum(map(len, pieces)) < FRAMES:
        there = here + (target() - here) * (1 if held else rng.uniform(0.3, 1))
        pieces.append(np.tile(here, (int(rng.integers(18, 30) if held else rng.integers(6)), 1)))
        glide = np.linspace(0, np.pi, rng.integers(8, 14) if held else rng.integers(12, 36))
        pieces.append(here + (there - here) * (1 - np.cos(glide))[:, None] / 2)
        here = there
    return np.vstack(pieces)[:FRAMES]


def voiced_stretches(clips: list[Clip]) -> list[tuple[np.ndarray, np.ndarray]]:
    """The samples and F0 of each stretch of FRAMES that is voiced throughout."""
    found = []
    for clip in clips:
        for (run,) in ndimage.find_objects(ndimage.label(clip.f0 > 0)[0]):
            for at in range(run.start, run.stop - FRAMES, FRAMES):
                found.append((clip.samples[at * FRAME :][: FRAMES * FRAME], clip.f0[at:][:FRAMES]))
    return found


def _residual(samples: np.ndarray, order: int = 18, hop: int = 160) -> np.ndarray:
    """Real speech without its resonances, and with an even level."""
    bright = np.pad(np.diff(samples.astype(float), prepend=samples[0]), hop)
    window, pieces = np.hanning(3 * hop), []
    for at in range(0, len(samples), hop):
        frame = bright[at : at + 3 * hop]
        r = np.correlate(np.pad(frame * window, (0, order)), frame * window)
        r[0] = r[0] * 1.00001 + 1e-12
        inverse = np.r_[1, -linalg.solve_toeplitz(r[:-1], r[1:], check_finite=False)]
        piece = np.convolve(frame[hop - order : 2 * hop], inverse, "valid")
        pieces.append(piece / np.sqrt(inverse @ r))
    return np.concatenate(pieces)


def _scramble_phases(rng: Rng, samples: np.ndarray) -> np.ndarray:
    """The same spectrum without the ringing after each pulse, as from a sum of harmonics."""
    spectrum = np.fft.rfft(samples)
    delays = ndimage.gaussian_filter1d(rng.normal(0, 700, len(spectrum)), 12)  # some 7 ms
    phases = 2 * np.pi * np.cumsum(delays) / len(samples)
    return np.fft.irfft(spectrum * np.exp(1j * phases)).astype(np.float32)


def synthetic_clip(
    rng: Rng,
    real_voices: list[tuple[np.ndarray, np.ndarray]],
    nasal: bool = False,
    pitch: float | None = None,
) -> Clip:
    """Most have a synthetic source. Some have a real voice's, and a few are whispered."""
    scale = random_scale(rng)
    usual = np.interp(scale, [1.0, 1.15, 1.3, 1.6], [115, 200, 245, 320]) * rng.lognormal(0, 0.22)
    pitch = pitch or (usual if rng.random() < 0.75 else log_uniform(rng, 60, 520))
    f0, source, kind = pitch * wander(rng, rng.choice([0, 0.02, 0.08])), None, rng.random()
    if kind < 0.04:
        f0, source = 0 * f0, rng.standard_normal(FRAMES * FRAME)
    elif kind < 0.22 and real_voices:
        samples, f0 = real_voices[rng.integers(len(real_voices))]
        source = signal.lfilter([1], [1, -rng.uniform(0.8, 0.98)], _residual(samples))
    formants = _trajectory(rng, scale)
    if f0.mean() > _SUNG:  # a singer opens the jaw to keep F1 up with F0
        formants[:, 0] = np.maximum(formants[:, 0], f0.mean() * rng.uniform(0.85, 1.2))
        for n in range(1, 4):
            formants[:, n] = np.maximum(formants[:, n], formants[:, n - 1] + 170)
    bandwidths = random_bandwidths(rng, formants.mean(axis=0))
    amplitude = wander(rng, rng.choice([0, 0.3, 0.8]))
    samples = synthesize(
        rng,
        formants,
        f0,
        amplitude,
        bandwidths=bandwidths,
        source=source,
        plain=kind > (0.5 if nasal else 0.8),
        nasal=nasal,
    )
    if rng.random() < 0.04:
        samples = _scramble_phases(rng, samples)
    # Fewer windows where the formants race faster than a tongue could move them.
    pace = np.abs(np.gradient(np.log(formants), axis=0)).max(axis=1)
    interest = np.where(ndimage.uniform_filter1d(pace, 9) > 0.04, 0.3, 1)
    return Clip(samples, formants, f0, interest, bandwidths)
