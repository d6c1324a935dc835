"""A source-filter vowel synthesizer, whose formants are known exactly.

No two voices are alike: the glottal source, its irregularity, the bandwidths, the higher
resonances and nasality are all drawn at random, so that a network can rely on none of them.
"""

import numpy as np
from scipy import fft, signal

from models.acoustics import Rng, log_uniform, rms
from models.corpora import RATE

FRAME = 80  # samples: the controls have a value every 5 ms
NEUTRAL = np.array([500.0, 1500, 2500, 3500])  # a man's formants at rest: a scale of 1
_OVERSAMPLING = 4  # of the glottal pulses, whose corners would otherwise alias


def random_scale(rng: Rng) -> float:
    """How much higher than a man's the resonances are: men, women, children and small children."""
    low, high = [(0.88, 1.08), (1.06, 1.26), (1.2, 1.42), (1.4, 1.65)][
        rng.choice(4, p=[0.38, 0.35, 0.2, 0.07])
    ]
    return rng.uniform(low, high)


def random_vowel(rng: Rng, scale: float | None = None) -> np.ndarray:
    """F1 to F4 in Hz, from anywhere that a vocal tract can reach, in no one language."""
    scale = random_scale(rng) if scale is None else scale
    f1 = rng.uniform(230, 870) if rng.random() < 0.6 else log_uniform(rng, 225, 600)
    lowest, highest = max(560, f1 + 170), 2500 - 0.95 * (f1 - 230)
    f2 = rng.uniform(lowest, highest) if rng.random() < 0.7 else log_uniform(rng, lowest, highest)
    kind = rng.random()
    if kind < 0.15 and f2 < 1750:  # r-coloured
        f3 = max(1350, f2 + rng.uniform(170, 650))
        f4 = rng.uniform(max(2700, f3 + 400), 3600)
    else:
        f3 = rng.normal(2480, 210) if kind < 0.8 else rng.uniform(1950, 3100)
        f3 = max(f3, f2 + rng.uniform(180, 750))
        f4 = max(rng.normal(3500, 240), f3 + rng.uniform(220, 700))
    return scale * np.array([f1, f2, f3, f4])


def random_bandwidths(rng: Rng, formants: np.ndarray) -> np.ndarray:
    """A bandwidth in Hz for each of these resonances."""
    typical = 50 + 0.025 * formants + 5e-6 * formants**2
    return typical * log_uniform(rng, 0.6, 1.7) * np.exp(rng.normal(0, 0.3, len(formants)))


def synthesize(
    rng: Rng,
    formants: np.ndarray,
    f0: np.ndarray,
    amplitude: np.ndarray | None = None,
    *,
    bandwidths: np.ndarray | None = None,
    source: np.ndarray | None = None,
    plain: bool = False,
    nasal: bool = False,
) -> np.ndarray:
    """FRAME float32 samples at 16 kHz for each frame, with an RMS of 0.1 at an amplitude of 1.

    `formants` is (frames, 4) and `f0` is (frames,), in Hz; frame i is centred on sample
    (i + 0.5) * FRAME. `bandwidths` fixes B1 to B4, and `source` replaces the glottal source.
    A `plain` voice is a textbook's: regular and without breath. It has no nose unless `nasal`,
    which opens that wide.
    """
    frames = len(formants)
    centres, clock = (np.arange(frames) + 0.5) * FRAME, np.arange(frames * FRAME)
    if source is None:
        source = _glottal_source(rng, np.interp(clock, centres, f0), plain)
    higher = _higher_resonances(rng, formants)
    if bandwidths is None:
        bandwidths = random_bandwidths(rng, formants.mean(axis=0))
    poles = np.hstack([formants, np.tile(higher, (frames, 1))])
    sound = _resonate(source, poles, np.r_[bandwidths, 1.2 * random_bandwidths(rng, higher)])
    scale = float(formants[:, 3].mean() / NEUTRAL[3])
    pairs = _open_nose(rng) if nasal else [] if plain else _side_branches(rng)
    for pole, zero in pairs:
        width = log_uniform(rng, 70, 250)
        sound = signal.lfilter(section(scale * zero, width), section(scale * pole, width), sound)
    sound *= 0.1 / rms(sound)
    if amplitude is not None:
        sound *= np.interp(clock, centres, amplitude)
    return sound.astype(np.float32)


def _glottal_source(rng: Rng, f0: np.ndarray, plain: bool) -> np.ndarray:
    """The derivative of the glottal flow, with breath. `f0` has a value for each sample."""
    cycles = np.cumsum(f0) / RATE + rng.random()
    count = int(cycles[-1]) + 3
    creaky = rng.random() < 0.1
    alternate = creaky * (-1.0) ** np.arange(count)
    jitter = rng.uniform(0.02, 0.07) if creaky else log_uniform(rng, 0.001, 0.02)
    lengths = 1 + jitter * (rng.standard_normal(count) + alternate).clip(-3, 3)
    heights = 1 + log_uniform(rng, 0.005, 0.1) * rng.standard_normal(count)
    heights += rng.uniform(0, 0.3) * alternate
    if plain:
        lengths = heights = np.ones(count)
    fine = np.interp(np.arange(len(f0) * _OVERSAMPLING) / _OVERSAMPLING, np.arange(len(f0)), cycles)
    fine = np.interp(fine, np.r_[0, np.cumsum(lengths)], np.arange(count + 1))
    cycle = fine.astype(int)
    phase = fine - cycle

    impulses, open_part = rng.random() < (0.5 if plain else 0.2), rng.uniform(0.35, 0.9)
    if impulses:
        pulses = np.diff(cycle, prepend=cycle[0]).astype(float)
    else:
        grid = np.linspace(0, 1, 257)
        pulses = np.interp(phase, grid, _pulse(rng, grid / open_part))
    pulses *= heights[np.minimum(cycle, count - 1)]
    if plain and rng.random() < 0.5:  # aliased, with each pulse on a whole sample
        voice = pulses.reshape(-1, _OVERSAMPLING).sum(axis=1)
    else:
        voice = signal.resample_poly(pulses, 1, _OVERSAMPLING)
    voice -= voice.mean()
    if impulses:  # flat, or falling by 6 or 12 dB an octave
        for _ in range(rng.choice(3, p=[0.3, 0.5, 0.2])):
            voice = signal.lfilter([1], [1, -rng.uniform(0.8, 0.98)], voice)
    elif rng.random() < (0.2 if plain else 0.6):  # a soft closure
        voice = signal.lfilter([1], [1, -rng.uniform(0, 0.85)], voice)
    if plain or rng.random() < 0.1:
        return voice
    breath = rng.standard_normal(len(voice)) * (0.5 + (phase[::_OVERSAMPLING] < open_part))
    breath = signal.lfilter([1], [1, -rng.uniform(0, 0.8)], breath)
    return voice + breath * rms(voice) / rms(breath) * 10 ** (-rng.uniform(12, 48) / 20)


def _pulse(rng: Rng, t: np.ndarray) -> np.ndarray:
    """One cycle of flow derivative, for a glottis that is open from t = 0 to 1."""
    kind, peak = rng.random(), rng.uniform(0.58, 0.82)
    if kind < 0.25:  # Klatt's polynomial
        return np.where(t < 1, 2 * t - 3 * t**2, 0)
    if kind < 0.55:  # Rosenberg's
        closing = -np.sin(np.pi / 2 * (t - peak) / (1 - peak)) / (1 - peak)
        return np.where(t < peak, np.sin(np.pi * t / peak) / peak, closing * (t < 1))
    # Liljencrants and Fant's, with the growth that brings the flow back to zero.
    growths = np.linspace(0, 6, 25)[:, None]
    opening = np.exp(growths * (np.minimum(t, 1) - 1)) * np.sin(np.pi * t / peak)
    tail = np.sin(np.pi / peak) * np.exp(-np.maximum(t - 1, 0) / log_uniform(rng, 0.005, 0.12))
    shapes = np.where(t < 1, opening, tail)
    return shapes[np.argmin(np.abs(shapes.sum(axis=1)))]


def _higher_resonances(rng: Rng, formants: np.ndarray) -> np.ndarray:
    """F5 and up: as many as fit, as in a real tract, or few, as in most synthesizers."""
    spacing = 1000 * formants[:, 3].mean() / NEUTRAL[3]
    higher = formants[:, 3].max() + np.cumsum(spacing * rng.uniform(0.55, 1.4, 5))
    return higher[higher < 7900][: rng.choice([0, 1, 2, 5], p=[0.1, 0.17, 0.08, 0.65])]


def _resonate(source: np.ndarray, poles: np.ndarray, bandwidths: np.ndarray) -> np.ndarray:
    """Each frame of the source rings through that frame's resonators, and the rings add up."""
    size = 8 * FRAME
    delay = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size).astype(np.complex64)
    radius = np.exp(-np.pi * bandwidths / RATE).astype(np.float32)
    middle = (-2 * radius * np.cos(2 * np.pi * poles / RATE)).astype(np.float32)
    inverse = np.ones((len(poles), len(delay)), np.complex64)
    for b, c in zip(middle.T[:, :, None], radius**2, strict=True):
        inverse *= (b * delay + (1 + c * delay**2)) * (1 / (1 + b + c))
    # Halfway to equal power, so that loudness follows `amplitude` more than the vowel.
    response = 1 / inverse
    response /= np.mean(np.abs(response[:, :160]) ** 2, axis=1, keepdims=True) ** 0.25
    rings = fft.irfft(fft.rfft(source.reshape(-1, FRAME).astype(np.float32), size) * response)
    out = np.zeros((len(poles) + 8, FRAME))
    for lag in range(8):
        out[lag : lag + len(poles)] += rings[:, lag * FRAME : (lag + 1) * FRAME]
    return out[: len(poles)].ravel()


def section(hertz: float, bandwidth: float) -> list[float]:
    """The polynomial whose roots are one resonance."""
    radius = np.exp(-np.pi * bandwidth / RATE)
    return [1, -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2]


def _side_branches(rng: Rng) -> list[tuple[float, float]]:
    """Pairs of a pole and a zero in Hz, from the nose and the windpipe."""
    pairs = []
    if rng.random() < 0.25:
        murmur, upper = rng.uniform(220, 320), rng.uniform(800, 1150)
        pairs += [(murmur, murmur + rng.uniform(20, 220))] * (rng.random() < 0.8)
        pairs += [(upper, upper + rng.uniform(-100, 350))] * (rng.random() < 0.6)
    if rng.random() < 0.25:
        windpipe = rng.choice([600, 1450, 2150]) * rng.uniform(0.9, 1.1)
        pairs += [(windpipe, windpipe + rng.normal(0, 60))]
    return pairs


def _open_nose(rng: Rng) -> list[tuple[float, float]]:
    murmur, upper = rng.uniform(200, 320), rng.uniform(750, 1250)
    pairs = [(murmur, murmur + rng.uniform(70, 250)), (upper, upper + rng.uniform(-250, 450))]
    return [pairs[:1], pairs[1:], pairs][rng.choice(3, p=[0.55, 0.25, 0.2])]
