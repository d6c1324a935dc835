"""What happens to speech on its way to a file: rooms, microphones, telephones and noise."""

import numpy as np
from scipy import fft, signal

from models.corpora import RATE

Rng = np.random.Generator


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def rms(samples: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(samples)))) + 1e-12


def mix(speech: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    """Adds the noise, looped or cut to fit, by power over the whole of the speech."""
    noise = np.resize(noise, len(speech))
    return (speech + noise * (rms(speech) / rms(noise) / 10 ** (snr_db / 20))).astype("float32")


def excerpt(rng: Rng, samples: np.ndarray, length: int) -> np.ndarray:
    """A stretch from a random place, looped if need be."""
    start = rng.integers(len(samples))
    return np.resize(np.concatenate([samples[start : start + length], samples[:length]]), length)


def simulate_room(rng: Rng, rt60: float, direct_db: float) -> np.ndarray:
    """An impulse response: the direct sound at sample 0, sparse echoes, then a dense tail.

    `direct_db` is the direct-to-reverberant ratio. The tail dies sooner at high frequencies.
    """
    time = np.arange(int(min(rt60, 1.0) * RATE)) / RATE
    echoes = rng.standard_normal(len(time))
    density = np.clip((time / rng.uniform(0.02, 0.06)) ** 2, 0.01, 1)
    echoes *= (rng.random(len(time)) < density) / np.sqrt(density) * (time > 0.002)
    low = signal.lfilter([0.4], [1, -0.6], echoes)
    decay = 10 ** (-3 * time / rt60)
    response = low * decay + (echoes - low) * decay ** rng.uniform(1, 2)
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    return response.astype("float32")


def reverberate(samples: np.ndarray, response: np.ndarray) -> np.ndarray:
    """Keeps the length, and the time of the direct sound."""
    direct = int(np.argmax(np.abs(response)))
    return signal.fftconvolve(samples, response)[direct : direct + len(samples)].astype("float32")


def colour(rng: Rng, samples: np.ndarray, depth_db: float = 4) -> np.ndarray:
    """A random microphone: a smooth response with tilt, and often a limited band. No delay."""
    size = fft.next_fast_len(len(samples) + 256, real=True)
    hertz = np.linspace(1, RATE / 2, 257)
    place = np.log1p(hertz / 500) / np.log1p(RATE / 1000)
    ripples = sum(rng.normal(0, depth_db / k) * np.cos(np.pi * k * place) for k in range(1, 6))
    gain = 10 ** (ripples / 20)
    if rng.random() < 0.4:
        gain /= np.sqrt(1 + (log_uniform(rng, 60, 300) / hertz) ** 4)
    if rng.random() < 0.3:
        gain /= np.sqrt(1 + (hertz / rng.uniform(4500, 7800)) ** 40)
    gain = np.interp(fft.rfftfreq(size, 1 / RATE), hertz, gain).astype("float32")
    return fft.irfft(fft.rfft(samples.astype("float32"), size) * gain, size)[: len(samples)]


def telephone(samples: np.ndarray) -> np.ndarray:
    """The same speech at 8 kHz, from 300 to 3400 Hz, through an 8-bit mu-law codec."""
    band = signal.butter(3, [300, 3400], "bandpass", fs=8000, output="sos")
    narrow = signal.sosfiltfilt(band, signal.resample_poly(samples, 1, 2))
    peak = np.abs(narrow).max() + 1e-12
    code = np.round(127 * np.log1p(255 * np.abs(narrow) / peak) / np.log(256))
    return (np.sign(narrow) * peak * np.expm1(code / 127 * np.log(256)) / 255).astype("float32")
