"""Plain sounds whose truth is known, made without the training synthesizer."""

import numpy as np
import pytest
from scipy import signal

import rtfront

RATE = 16000


def known_miss(*values, **options):
    """A case that the shipped weights get wrong. It fails once they get it right."""
    miss = pytest.mark.xfail(strict=True, reason="a known miss of the shipped weights")
    return pytest.param(*values, marks=miss, **options)


def vowel(seconds, formants=(700, 1200, 2600, 3500), f0=120, vibrato=0.0):
    """Pulses through resonators, with 20 ms ramps. `formants` may be a pair to slide between."""
    time = np.arange(int(seconds * RATE)) / RATE
    phase = np.cumsum(f0 * (1 + vibrato * np.sin(2 * np.pi * 5.5 * time))) / RATE
    sound = sum(np.cos(2 * np.pi * k * phase) for k in range(1, int(7000 / np.max(f0))))
    sound = signal.lfilter([1], [1, -0.95], sound)
    ends = np.broadcast_to(formants, (2, 4))
    pieces = np.array_split(sound, max(1, len(sound) // 40))
    state, out = np.zeros((4, 2)), []
    for piece, hertz in zip(pieces, np.linspace(*ends, len(pieces)), strict=True):
        radius = np.exp(-np.pi * np.array([70, 90, 130, 180]) / RATE)
        a1, a2 = -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2
        sections = np.column_stack([1 + a1 + a2, 0 * a1, 0 * a1, 1 + 0 * a1, a1, a2])
        piece, state = signal.sosfilt(sections, piece, zi=state)
        out.append(piece)
    sound = np.concatenate(out) * np.minimum(1, np.minimum(time, seconds - time) / 0.02)
    return (0.3 * sound / np.abs(sound).max()).astype("float32")


def murmur(seconds, f0=120):
    """A voice behind closed lips, as in [m] or before [b]."""
    sound = signal.sosfilt(
        signal.butter(2, 280, fs=RATE, output="sos"), vowel(seconds, (250, 1100, 2300, 3300), f0)
    )
    return 0.08 * sound / np.abs(sound).max()


def distractor(kind, speech):
    """What a laboratory may record on the channel beside the speech, nearly at full scale."""
    time = np.arange(len(speech)) / RATE
    if kind == "electroglottograph":
        frames = rtfront.track(speech, RATE)
        hertz = np.interp(time, frames["time"], np.nan_to_num(frames["f0"]))
        voiced = np.convolve(hertz > 70, np.hanning(160) / 80, "same")
        sound = signal.sawtooth(2 * np.pi * np.cumsum(hertz) / RATE, 0.1) * voiced
    elif kind == "throat":
        sound = signal.sosfiltfilt(signal.butter(4, 300, fs=RATE, output="sos"), speech)
    elif kind == "beeps":
        sound = np.sin(2 * np.pi * 1000 * time) * (time % 0.7 < 0.2)
    else:
        sound = np.random.default_rng(0).normal(size=len(time)) * np.exp(-40 * (time % 0.6))
    return 0.9 * sound / np.abs(sound).max()


def silence(seconds):
    return np.zeros(int(seconds * RATE), "float32")


def landmarks(samples, rate=RATE, **settings):
    front_end = rtfront.FrontEnd(rate, **settings)
    return front_end.push(samples) + front_end.flush()


def agreement(first, second, tolerance=0.011):
    """The share of landmarks that both lists have, at the same time to within a frame."""
    times = np.array([landmark.time for landmark in second])
    shared = sum(np.abs(times - landmark.time).min(initial=9) <= tolerance for landmark in first)
    return shared / max(len(first), len(second))
