"""Noises, rooms and channels to score speech in, and sounds that hold none."""

import subprocess
from collections.abc import Callable, Iterator, Sized
from pathlib import Path

import numpy as np

from models import acoustics, corpora
from models.corpora import RATE
from models.landmarks import bodies, nonspeech
from models.landmarks.speech import Speech, load
from models.phones import ANY_VOWEL
from rtfront.analysis.sound.resampling import to_working_rate

Condition = Callable[[np.ndarray, int], np.ndarray]


def conditions() -> dict[str, Condition]:
    backgrounds = corpora.noises("test")

    def noisy(snr: float) -> Condition:
        return lambda sound, n: acoustics.mix(sound, backgrounds[n % len(backgrounds)], snr)

    def room(rt60: float, direct_db: float) -> Condition:
        return lambda sound, n: acoustics.reverberate(
            sound, acoustics.simulate_room(np.random.default_rng(n), rt60, direct_db)
        )

    return {
        "clean": lambda sound, _: sound,
        "30 dB quieter, 16 bits": lambda sound, _: np.round(sound * 32768 / 31.6) / 32768,
        **{f"noise at {snr} dB": noisy(snr) for snr in (20, 10, 5, 0)},
        "office: RT60 0.4 s, direct sound +6 dB": room(0.4, 6),
        "classroom: RT60 0.8 s, direct sound 0 dB": room(0.8, 0),
        "telephone": lambda sound, _: to_working_rate(acoustics.telephone(sound), 8000),
    }


def without_speech(find: Callable[[np.ndarray], Sized]) -> Iterator[tuple[str, str, float]]:
    """How much `find` finds in a minute of each sound."""

    def rate(clips: list[np.ndarray]) -> float:
        found = sum(len(find(clip / (np.abs(clip).max() + 1e-9))) for clip in clips)
        return found * 60 * RATE / sum(map(len, clips))

    yield "six backgrounds", "recorded", rate(corpora.noises("test"))
    for kind in corpora.CREATURES:
        yield kind, "recorded", rate(corpora.noises("test", (kind,)))
    if keys := sorted(corpora.debian_folder().glob("buckle/wav/*.wav")):
        yield "keys", "recorded", rate([np.concatenate([_decode(key) for key in keys])])
    if pieces := sorted(corpora.debian_folder().glob("asterisk/moh/*.g722")):
        yield "music", "recorded", rate([_decode(piece)[: 60 * RATE] for piece in pieces])
    for make in (nonspeech.breaths, nonspeech.wind, nonspeech.fan, nonspeech.tones):
        clips = [make(np.random.default_rng([2, n]), 10 * RATE) for n in range(18)]
        yield make.__name__, "synthetic", rate(clips)
    rng, sneezes = np.random.default_rng(2), corpora.noises("test", ("person-sneeze",))
    lines = [acoustics.telephone(nonspeech.signals(rng, 10 * RATE)) for _ in range(18)]
    yield "a telephone's tones", "synthetic", rate([to_working_rate(x, 8000) for x in lines])
    words = map(load, corpora.hillenbrand("test")[::10])
    voices = (Speech(word.samples, [(*word.phones[0][:2], ANY_VOWEL)]) for word in words)
    bouts = [bodies.coughs(rng, v, sneezes[n % 8], 3 * RATE) for n, v in enumerate(voices)]
    yield "coughs", "synthetic", rate(bouts)


def _decode(path: Path) -> np.ndarray:
    command = ["ffmpeg", "-v", "error", "-i", str(path), *f"-ac 1 -ar {RATE} -f f32le -".split()]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "<f4")
