"""Gives real speech another voice: a whisper, creak, a hoarse one, or a song at any pitch.

A new source is played through the speech's own smoothed spectra, so its labels still hold.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import fft, ndimage, signal

from models.acoustics import Rng, log_uniform, rms
from models.corpora import RATE
from models.landmarks.speech import Speech
from models.phones import GLIDES, NASALS, is_vowel
from rtfront.analysis.phones.table import PAUSE

_HOP, _SIZE = 128, 512
_HERTZ = fft.rfftfreq(_SIZE, 1 / RATE).astype(np.float32)
_SONORANTS = {*GLIDES, *NASALS, "ʋ", "r"}
_VOICED_OBSTRUENTS = {"b̚", "d̚", "ɡ̚", "v", "ð", "z", "ʒ", "ɣ"}


def whisper(rng: Rng, speech: Speech) -> Speech:
    """Without the glottis, the lows go, F1 rises, and vowels lose more than fricatives do."""
    corner, slope = log_uniform(rng, 100, 1100), rng.uniform(2, 7)
    brightness = (1 + _HERTZ / log_uniform(rng, 300, 1500)) ** rng.uniform(0, 1.6)
    tilt = (1 + (corner / (_HERTZ + 20)) ** slope) ** -0.5 * brightness
    warped = _HERTZ - rng.uniform(-30, 160) * np.exp(-(((_HERTZ - 600) / 1200) ** 2))
    noise = rng.standard_normal(len(speech.samples), np.float32)
    sound = _vocode(speech.samples, noise, rng.uniform(1.8, 5), tilt, warped)
    voiced = _where(speech, lambda label: is_vowel(label) or label in _SONORANTS)
    murmur = _where(speech, lambda label: label in NASALS or label in _VOICED_OBSTRUENTS)
    gain = 10 ** (-(rng.uniform(0, 14) * voiced + rng.uniform(0, 10) * murmur) / 20)
    return replace(speech, samples=(sound * gain).astype(np.float32))


def creak(rng: Rng, speech: Speech) -> Speech:
    """Slow and uneven pulses, some in pairs: throughout, or in the middle or end of some vowels."""
    count = len(speech.samples)
    period = RATE / log_uniform(rng, 22, 80)
    gaps = period * np.exp(rng.normal(0, log_uniform(rng, 0.02, 0.4), int(4 * count / period) + 4))
    gaps[::2] *= rng.choice([1, 1, rng.uniform(0.15, 0.6)])
    places = np.cumsum(gaps).astype(int)
    heights = np.sqrt(period) * np.exp(rng.normal(0, rng.uniform(0, 0.5), len(places)))
    source = np.bincount(places, heights, count)[:count].astype(np.float32)
    source += log_uniform(rng, 0.005, 0.15) * rng.standard_normal(count, np.float32)
    tilt = (1 + (rng.uniform(0, 300) / (_HERTZ + 20)) ** 2) ** -0.5
    sound = _vocode(speech.samples, source, rng.uniform(1.5, 3.5), tilt)
    if rng.random() < 0.5:
        return _sonorants_from(speech, sound)
    share = np.zeros(count, np.float32)
    for start, end, _ in speech.vowels:
        first, last = rng.uniform(0.2, 0.5), rng.choice([1, rng.uniform(0.6, 0.85)])
        span = (start + (end - start) * np.array([first, last])) * RATE
        share[int(span[0]) : int(span[1])] = rng.random() < 0.6
    return _blend(speech, sound * 10 ** (-rng.uniform(2, 18) / 20), _soften(share))


def sing(rng: Rng, speech: Speech) -> Speech:
    """A note for each vowel, and more in a long one, from a bass's to a small child's."""
    count = len(speech.samples)
    times = [start - 0.03 for start, _, _ in speech.vowels]
    times += [rng.uniform(s + 0.1, e) for s, e, _ in speech.vowels if e - s > rng.uniform(0.25, 1)]
    steps = np.cumsum(rng.integers(-4, 5, len(times) + 1)).clip(-6, 6)
    notes = steps[np.searchsorted(np.sort(times), np.arange(count) / RATE)].astype(np.float32)
    notes = ndimage.uniform_filter1d(notes, int(log_uniform(rng, 0.02, 0.3) * RATE))
    notes += rng.uniform(0, 0.9) * np.sin(2 * np.pi * rng.uniform(4.5, 7) * np.arange(count) / RATE)
    key = log_uniform(rng, 350, 1000) if rng.random() < 0.65 else log_uniform(rng, 90, 350)
    source = _buzz(np.minimum(key * 2 ** (notes / 12), 1100))
    source += log_uniform(rng, 0.01, 0.3) * rng.standard_normal(count, np.float32)
    # A high voice opens its mouth so that F1 follows the pitch, and loses upper harmonics.
    tilt = (1 + _HERTZ / 1000) ** -rng.uniform(-0.3, 1.2)
    warped = _HERTZ - rng.uniform(0, 1) * max(key - 350, 0) * np.exp(-_HERTZ / 3000)
    sound = _vocode(speech.samples, source, rng.uniform(2, 5), tilt, warped)
    return _sonorants_from(speech, sound * (rms(speech.samples) / rms(sound)))


def hoarse(rng: Rng, speech: Speech) -> Speech:
    """Breath in the voice, and a rough flutter."""
    count = len(speech.samples)
    tilt = (1 + (log_uniform(rng, 200, 1500) / (_HERTZ + 20)) ** 2) ** -0.5
    air = _vocode(speech.samples, rng.standard_normal(count, np.float32), 3, tilt)
    knots = rng.standard_normal(int(speech.seconds * log_uniform(rng, 30, 200)) + 2)
    flutter = np.interp(np.linspace(0, len(knots) - 1, count), np.arange(len(knots)), knots)
    voice = speech.samples * np.exp(rng.uniform(0, 0.5) * flutter)
    voice = signal.lfilter([1], [1, -rng.uniform(0, 0.8)], voice)
    sound = voice / rms(voice) + log_uniform(rng, 0.1, 1) * air / rms(air)
    return _sonorants_from(speech, sound * (rms(speech.samples) / rms(sound)))


def fade_out(rng: Rng, speech: Speech) -> Speech:
    """The last vowel loses its voice, as at the end of a word said alone."""
    start, end, _ = speech.vowels[-1]
    ending = (creak if rng.random() < 0.4 else hoarse if rng.random() < 0.6 else whisper)(
        rng, speech
    )
    first = rng.uniform(start - 0.02, end - 0.03)
    share = np.interp(np.arange(len(speech.samples)) / RATE, [first, first + 0.05], [0, 1])
    return _blend(speech, ending.samples, share)


def _buzz(pitch: np.ndarray) -> np.ndarray:
    """Equal harmonics with a power of 1."""
    harmonics, turn = (
        int(7800 / pitch.max()),
        np.pi * (np.cumsum(pitch / RATE, dtype=float) % 1) + 1e-9,
    )
    wave = np.sin((2 * harmonics + 1) * turn) / np.sin(turn) - 1
    return (wave / np.sqrt(2 * harmonics)).astype(np.float32)


def _vocode(
    samples: np.ndarray,
    source: np.ndarray,
    blur: float,
    tilt: np.ndarray,
    warped: np.ndarray = _HERTZ,
) -> np.ndarray:
    """`blur` is in bins of 31 Hz. Each frequency takes the spectrum's value at `warped`."""
    power = np.abs(fft.rfft(_pieces(samples), _SIZE)) ** 2
    power = ndimage.gaussian_filter(power, (0.5, blur), truncate=3) / (0.75 * _HOP)
    power = power[:, np.searchsorted(_HERTZ, warped).clip(0, _SIZE // 2)]
    # Folding the cepstrum gives the filter that rings after each pulse, as a mouth does.
    level = 0.5 * np.log(
        power * (tilt**2).astype(np.float32) + np.float32(1e-7 * power.mean() + 1e-20)
    )
    phase = fft.rfft(2 * fft.irfft(level)[:, :64], _SIZE).imag
    response = np.exp(level) * (np.cos(phase) + 1j * np.sin(phase))
    rings = fft.irfft(fft.rfft(_pieces(source.astype(np.float32)), _SIZE) * response)
    out = np.zeros((len(rings) + 3, _HOP), np.float32)
    for lag in range(4):
        out[lag : lag + len(rings)] += rings[:, lag * _HOP : (lag + 1) * _HOP]
    return out.ravel()[_HOP : _HOP + len(samples)]


def _pieces(samples: np.ndarray) -> np.ndarray:
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(samples, (_HOP, 2 * _HOP)), 2 * _HOP)
    return windows[::_HOP] * signal.windows.hann(2 * _HOP, sym=False).astype(np.float32)


def _where(speech: Speech, test: Callable[[str], bool]) -> np.ndarray:
    share = np.zeros(len(speech.samples), np.float32)
    for start, end, label in speech.phones:
        share[int(start * RATE) : int(end * RATE)] = label != PAUSE and test(label)
    return _soften(share)


def _soften(share: np.ndarray) -> np.ndarray:
    return ndimage.uniform_filter1d(share, 240)


def _sonorants_from(speech: Speech, sound: np.ndarray) -> Speech:
    voiced = _SONORANTS | _VOICED_OBSTRUENTS
    return _blend(speech, sound, _where(speech, lambda label: is_vowel(label) or label in voiced))


def _blend(speech: Speech, sound: np.ndarray, share: np.ndarray) -> Speech:
    return replace(speech, samples=(speech.samples * (1 - share) + sound * share).astype("f4"))
