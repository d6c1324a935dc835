"""F0 of real voices, as they spoke and moved to every pitch, through each interface."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import parselmouth
from parselmouth.praat import call

import rtfront
from benchmarks.tables import Rows, table
from models import acoustics, corpora
from models.corpora import RATE, Part, Word

_RIGHT, _GROSS = 0.05, 0.2  # shares of the true F0
# Overlap-add leaves a voice as it was if asked for 50 Hz or less.
_RANGES = ((51, 70), (70, 400), (400, 700), (700, 1050))


@dataclass(frozen=True)
class Voice:
    samples: np.ndarray
    time: float
    f0: float


def _frame(voice: Voice) -> float | None:
    track = rtfront.track(voice.samples, RATE)
    return float(track["f0"][np.abs(track["time"] - voice.time).argmin()])


def _segment(voice: Voice) -> float | None:
    start = max(round((voice.time - 0.03) * RATE), 0)
    return rtfront.estimate_formants(voice.samples[start : start + 960], RATE).f0


def _praat(voice: Voice) -> float | None:
    """With a range as wide as rtfront's."""
    sound = parselmouth.Sound(voice.samples.astype(float), RATE)
    return float(sound.to_pitch(0.01, 42, 1100).get_value_at_time(voice.time))


FINDERS: dict[str, Callable[[Voice], float | None]] = {
    "frames": _frame,
    "`estimate_formants`": _segment,
    "Praat": _praat,
}


def _moved(word: Word, f0: float) -> Voice:
    """By Praat's overlap-add, which keeps the voice's own pulses and formants."""
    sound = parselmouth.Sound(str(word.path))
    manipulation = call(sound, "To Manipulation", 0.01, 0.6 * word.f0, 1.6 * word.f0)
    tier = call("Create PitchTier", "level", 0, sound.duration)
    call(tier, "Add point", 0, f0)
    call([tier, manipulation], "Replace pitch tier")
    samples = call(manipulation, "Get resynthesis (overlap-add)").values[0].astype(np.float32)
    return Voice(samples, sum(word.phones[0][:2]) / 2, f0)


def conditions(part: Part) -> Iterator[tuple[str, list[Voice]]]:
    words, noises = corpora.hillenbrand(part), corpora.noises(part)
    spoken = [Voice(corpora.read(word.path), word.steady_time, word.f0) for word in words]
    yield "words", spoken
    for snr in (10, 0):
        noisy = (
            acoustics.mix(v.samples, noises[n % len(noises)], snr) for n, v in enumerate(spoken)
        )
        yield f"words, noise at {snr} dB", [replace(v, samples=next(noisy)) for v in spoken]
    rng = np.random.default_rng(0)
    for low, high in _RANGES:
        # Overlap-add can't bring a high voice very low: its pulses would ring at their old pitch.
        fitting = [word for word in words if (word.group == "men") == (high < 100)]
        chosen = (fitting[n] for n in rng.permutation(len(fitting))[:100])
        moved = [_moved(word, acoustics.log_uniform(rng, low, high)) for word in chosen]
        yield f"words moved to {low}–{high:,} Hz", moved


@table(" | ".join(["voices", *FINDERS]))
def shares(part: Part = "test") -> Rows:
    """% right, % grossly wrong, and % with none."""
    for name, voices in conditions(part):
        cells, truth = [], np.array([voice.f0 for voice in voices])
        for find in FINDERS.values():
            off = np.abs(np.array([find(voice) for voice in voices], float) / truth - 1)
            kinds = off < _RIGHT, off > _GROSS, np.isnan(off)
            cells.append(" / ".join(f"{100 * kind.mean():.0f}" for kind in kinds))
        yield [name, *cells]
