"""Synthetic sounds that are not vowels: what a desk microphone hears, tones and music.

None has a particular level.
"""

from collections.abc import Callable

import numpy as np
from scipy import signal

from models.acoustics import Rng, colour, log_uniform, rms
from models.corpora import RATE

NoiseMaker = Callable[[Rng, int], np.ndarray]


def hiss(rng: Rng, length: int) -> np.ndarray:
    white = rng.standard_normal(length, np.float32)
    return colour(rng, signal.lfilter([1], [1, -rng.choice([0, 0.5, 0.9, 0.98])], white), 6)


def hum(rng: Rng, length: int) -> np.ndarray:
    """Mains hum, from a pure tone to a buzz."""
    pitch = rng.choice([50, 60, 100, 120], p=[0.42, 0.42, 0.08, 0.08])
    count = rng.choice([1, 3, 5, 10, 40 if pitch < 100 else 7])  # a rich 120 Hz is a man's vowel
    order = np.arange(1, count + 1)
    heights = order ** -rng.uniform(0.3, 2) * np.exp(rng.normal(0, rng.uniform(0, 0.7), count))
    heights[1::2] *= rng.choice([0, 1, 1])
    return _harmonics(rng, np.full(length, pitch * rng.uniform(0.998, 1.002)), heights)


def fan(rng: Rng, length: int) -> np.ndarray:
    air = hiss(rng, length)
    pitch = log_uniform(rng, 30, 400) * (1 + 0.01 * _wander(rng, length, 1))
    blades = _harmonics(rng, pitch, rng.random(8) ** 3 / np.arange(1, 9))
    flutter = 1 + rng.uniform(0, 0.4) * _wander(rng, length, log_uniform(rng, 1, 25))
    return flutter * air / rms(air) + log_uniform(rng, 0.1, 2) * blades / rms(blades)


def engine(rng: Rng, length: int) -> np.ndarray:
    """A motor or a saw that revs: rough pulses and noise in a body that rings."""
    revs = np.exp(rng.uniform(0.05, 0.5) * _wander(rng, length, log_uniform(rng, 0.3, 4)))
    cycles = np.cumsum(log_uniform(rng, 25, 250) * revs / RATE)
    pulses = np.diff(np.floor(cycles), prepend=0) * np.exp(0.5 * _wander(rng, length, 150))
    roar = rng.standard_normal(length) * np.exp(-rng.uniform(0, 6) * (cycles % 1))
    sound = pulses / rms(pulses) + log_uniform(rng, 0.4, 3) * roar / rms(roar)
    return resonate(rng, signal.lfilter([1], [1, -rng.uniform(0, 0.9)], sound)) * revs**2


def squeaks(rng: Rng, length: int) -> np.ndarray:
    """Creaks, chirps, bubbles and sap in a fire: short rings that slide."""
    centre, longest = log_uniform(rng, 250, 3000), log_uniform(rng, 0.04, 0.5)

    def squeak() -> np.ndarray:
        size = int(log_uniform(rng, 0.02, longest) * RATE)
        slide = np.exp(rng.uniform(0, 0.3) * _wander(rng, size, log_uniform(rng, 5, 150)))
        ring = _harmonics(rng, centre * rng.uniform(0.6, 1.6) * slide, rng.random(3) ** [0, 4, 8])
        return ring * np.hanning(size) ** 0.5 * np.exp(-rng.uniform(0, 5) * np.arange(size) / size)

    return scatter(rng, length, squeak, log_uniform(rng, 0.05, 0.8))


def resonate(rng: Rng, sound: np.ndarray) -> np.ndarray:
    """Adds the modes of a pipe, a box or a stove, which look like formants."""
    for _ in range(rng.integers(1, 6)):
        peak = signal.iirpeak(log_uniform(rng, 200, 4000), log_uniform(rng, 2, 20), RATE)
        sound = sound + log_uniform(rng, 1, 10) * signal.lfilter(*peak, sound)
    return sound


def tones(rng: Rng, length: int) -> np.ndarray:
    """Beeps, dial tones and sweeps."""

    def beep() -> np.ndarray:
        size = int(log_uniform(rng, 0.06, 6) * RATE)
        sweep = np.geomspace(1, 1 if rng.random() < 0.8 else log_uniform(rng, 0.3, 3), size)
        shape = np.ones(1) if rng.random() < 0.8 else 1 / np.arange(1, 30)
        shape[1::2] *= rng.integers(2)
        pitches = [log_uniform(rng, 100, 2500) for _ in range(rng.choice([1, 1, 1, 2]))]
        sound = np.sum([_harmonics(rng, pitch * sweep, shape) for pitch in pitches], axis=0)
        return sound * signal.windows.tukey(size, rng.choice([0, 400 / size]))

    return scatter(rng, length, beep, log_uniform(rng, 0.3, 3), overlap=False)


def signals(rng: Rng, length: int) -> np.ndarray:
    """A telephone's and an alarm's: a few pure tones, often close enough to beat, in a rhythm."""
    time, is_keys = np.arange(length) / RATE, rng.random() < 0.3

    def chord(size: int) -> np.ndarray:
        pitch = log_uniform(rng, 280, 1000 if rng.random() < 0.8 else 3000)
        steps = [0, log_uniform(rng, 12, 900), log_uniform(rng, 12, 900)][
            : rng.choice([1, 2, 2, 3])
        ]
        return sum(  # type: ignore[return-value]  # there is always a tone
            rng.uniform(0.6, 1) * np.sin(2 * np.pi * (pitch + s) * time[:size]) for s in steps
        )

    same, gap = chord(int(log_uniform(rng, 0.05, 4) * RATE)), log_uniform(rng, 0.05, 2)
    return scatter(rng, length, lambda: chord(len(same)) if is_keys else same, gap, overlap=False)


def knock(rng: Rng, pitch: float, ring: float) -> np.ndarray:
    """Something struck: a click, and modes from `pitch` up that die in about `ring` seconds."""
    time = np.arange(int(5 * ring * RATE) + 80, dtype=np.float32) / RATE
    modes = np.minimum(pitch * np.cumprod(rng.uniform(1.1, 1.9, 6)) / 1.5, 7500)[:, None]
    decay = np.exp(-time / (ring * rng.uniform(0.2, 1, (6, 1))))
    body = rng.random(6) @ (np.sin(2 * np.pi * modes * time) * decay)
    click = signal.lfilter([1], [1, -rng.uniform(0, 0.95)], rng.standard_normal(len(time)))
    click *= np.exp(-time / (ring * rng.uniform(0.1, 1))) / rms(click)
    return body + log_uniform(rng, 0.05, 2) * click


def typing(rng: Rng, length: int) -> np.ndarray:
    pitch, ring = log_uniform(rng, 200, 2500), log_uniform(rng, 0.003, 0.02)
    return scatter(rng, length, lambda: knock(rng, pitch * rng.uniform(0.8, 1.25), ring), 0.12)


def taps(rng: Rng, length: int) -> np.ndarray:
    """Knuckles, footsteps, cups and drips."""
    pitch, ring = log_uniform(rng, 90, 1500), log_uniform(rng, 0.008, 0.15)
    return scatter(rng, length, lambda: knock(rng, pitch, ring), log_uniform(rng, 0.15, 1.2))


def rattles(rng: Rng, length: int) -> np.ndarray:
    """Clockwork, latches and ratchets: a few quick impacts, which can pass for pitch pulses."""
    body = knock(rng, log_uniform(rng, 200, 2000), log_uniform(rng, 0.002, 0.03))
    gap, most = log_uniform(rng, 0.003, 0.03), rng.integers(2, 12)

    def rattle() -> np.ndarray:
        times = np.cumsum(rng.gamma(6, gap / 6, rng.integers(1, most + 1)) * RATE).astype(int)
        impacts = np.bincount(times, rng.random(len(times)) * 0.8 ** np.arange(len(times)))
        return signal.fftconvolve(impacts, body)

    return resonate(rng, scatter(rng, length, rattle, log_uniform(rng, 0.12, 1)))


def slam(rng: Rng) -> np.ndarray:
    return knock(rng, log_uniform(rng, 60, 300), log_uniform(rng, 0.03, 0.15))


def paper(rng: Rng, length: int) -> np.ndarray:
    """Rustling, rubbing and breath on the microphone: noise that swells at a syllable's pace."""
    crackle = np.exp(rng.uniform(0, 1.2) * _wander(rng, length, 300))
    return swell(rng, hiss(rng, length) * crackle)


def breaths(rng: Rng, length: int) -> np.ndarray:
    """Air through the mouth or nose: longer, smoother and less resonant than a whispered vowel."""

    def breath() -> np.ndarray:
        size = int(log_uniform(rng, 0.3, 2) * RATE)
        air = hiss(rng, size)
        for hertz in rng.uniform([400, 1100, 2200, 3300], [1000, 2000, 3200, 5000]):
            peak = signal.iirpeak(hertz, hertz / log_uniform(rng, 250, 900), RATE)
            air = air + log_uniform(rng, 0.3, 5) * signal.lfilter(*peak, air)
        return (
            air / rms(air) * np.sin(np.pi * np.linspace(0, 1, size) ** rng.uniform(0.6, 1.5)) ** 2
        )

    return scatter(rng, length, breath, 0.6, overlap=False)


def wind(rng: Rng, length: int) -> np.ndarray:
    """Gusts that buffet the microphone, and whistle."""
    gusts = np.exp(rng.uniform(0.4, 1.2) * _wander(rng, length, log_uniform(rng, 0.5, 8)))
    rumble = signal.lfilter([1], [1, -rng.uniform(0.9, 0.995)], hiss(rng, length))
    return (resonate(rng, rumble) if rng.random() < 0.5 else rumble) * gusts


def band(rng: Rng, length: int) -> np.ndarray:
    """Some of: held chords, a bass, drums, and two instruments that are struck or plucked."""
    root, beat = log_uniform(rng, 100, 300), log_uniform(rng, 0.2, 0.7)
    timbre = np.arange(1, 21) ** -rng.uniform(0.6, 2) * rng.uniform(0.3, 1, 20)
    edges, detuning = log_uniform(rng, 0.03, 0.8), rng.uniform(0, 0.008)

    def held(steps: np.ndarray, size: int) -> np.ndarray:
        notes = [
            _harmonics(rng, root * 2 ** (n / 12) * (1 + detuning * _wander(rng, size, 5)), timbre)
            for n in steps
        ]
        return np.sum(notes, axis=0) * signal.windows.tukey(size, edges)

    def chord() -> np.ndarray:
        steps = rng.integers(12) + np.array([-12, 0, rng.choice([3, 4]), 7, 12])[rng.integers(2) :]
        return held(steps, int(beat * rng.choice([0.5, 1, 2, 4]) * RATE))

    def bass() -> np.ndarray:
        size = int(beat * rng.choice([0.5, 1]) * RATE)
        return held(rng.integers(-24, -10, 1), size) * np.geomspace(1, 0.1, size)

    drums = [knock(rng, pitch, rng.uniform(0.02, 0.08)) for pitch in (70, 250, 4000)]
    parts = [
        scatter(rng, length, chord, log_uniform(rng, 0.005, 0.3), overlap=False),
        scatter(rng, length, bass, 0.01, overlap=False),
        scatter(rng, length, lambda: drums[rng.integers(3)], beat / 2),
        music(rng, length),
        music(rng, length),
    ]
    playing = [parts[k] for k in rng.permutation(5)[: rng.integers(2, 6)]]
    playing = [resonate(rng, part) if rng.random() < 0.5 else part for part in playing]
    return np.sum([part / rms(part) * log_uniform(rng, 0.15, 1) for part in playing], axis=0)


def swell(rng: Rng, sound: np.ndarray) -> np.ndarray:
    return sound * np.exp(rng.uniform(0.7, 2) * _wander(rng, len(sound), log_uniform(rng, 2, 15)))


def music(rng: Rng, length: int) -> np.ndarray:
    """Struck and plucked notes of one timbre, alone or in chords."""
    timbre = np.arange(1, 21) ** -rng.uniform(0.5, 2.5) * rng.uniform(0.2, 1, 20)
    root, ring = log_uniform(rng, 80, 500), log_uniform(rng, 0.06, 0.6)
    time = np.arange(int(3 * ring * RATE)) / RATE
    attack = log_uniform(rng, 0.002, 0.03)
    envelope = np.exp(-time / ring) * np.minimum(time / attack, 1) * (1 - time / time[-1])
    sparkle = np.exp(-time / ring * rng.uniform(0, 4))  # the high partials die first

    def note() -> np.ndarray:
        pitch = np.full(len(time), root * 2 ** (rng.integers(0, 19) / 12))
        return envelope * (
            _harmonics(rng, pitch, timbre[:3]) + sparkle * _harmonics(rng, pitch, timbre)
        )

    return scatter(rng, length, note, log_uniform(rng, 0.1, 0.6))


DESK: tuple[NoiseMaker, ...] = (typing, taps, paper, fan)
STEADY: tuple[NoiseMaker, ...] = (hiss, hum, fan)
ALL: tuple[NoiseMaker, ...] = (
    *DESK,
    hiss,
    hum,
    tones,
    signals,
    music,
    engine,
    engine,
    squeaks,
    rattles,
    rattles,
    taps,
    typing,
    breaths,
    wind,
    band,
    music,
)


def _wander(rng: Rng, length: int, hertz: float) -> np.ndarray:
    """Random values joined by lines, about `hertz` of them a second."""
    knots = rng.standard_normal(int(length / RATE * hertz) + 2)
    return np.interp(np.arange(length) * (hertz / RATE), np.arange(len(knots)), knots)


def _harmonics(rng: Rng, pitch: np.ndarray, heights: np.ndarray) -> np.ndarray:
    order = np.arange(1, min(len(heights), max(1, int(7800 / pitch.max()))) + 1)[:, None]
    grid = np.linspace(0, 1, 2049)
    phases = rng.random(order.shape) * rng.integers(2)
    cycle = heights[: len(order)] @ np.sin(2 * np.pi * (order * grid + phases))
    return np.interp(np.cumsum(pitch / RATE) % 1, grid, cycle)


def scatter(
    rng: Rng, length: int, event: Callable[[], np.ndarray], gap: float, overlap: bool = True
) -> np.ndarray:
    out, at = np.zeros(length), int(rng.integers(2) * rng.uniform(0, 0.5) * length / 12)
    while at < length:
        sound = event()[: length - at]
        out[at : at + len(sound)] += sound * np.exp(rng.normal(0, 0.5))
        at += int(rng.gamma(2, gap / 2) * RATE) + (1 if overlap else len(sound))
    return out
