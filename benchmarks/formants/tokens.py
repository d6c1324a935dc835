"""Vowels whose formants are known: corrected by hand, agreed on by Praat, or synthesized."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import signal

from models import acoustics, corpora
from models.corpora import RATE, VOWELS, Part
from models.formants import open_speech, praat_tracks, synthetic
from models.phones import is_vowel
from models.synthesizer import FRAME, random_scale, random_vowel, section

CEILINGS = {"men": 5000, "women": 5500, "children": 6500}


@dataclass(frozen=True)
class Token:
    """A stretch of a recording, its F1 to F3, and the ceiling that suits its speaker."""

    recording: np.ndarray
    start: float
    end: float
    truth: np.ndarray
    ceiling: float
    group: str = ""
    rate: int = RATE

    def samples(self, margin: float = 0) -> np.ndarray:
        first = max(0, round((self.start - margin) * self.rate))
        return self.recording[first : round((self.end + margin) * self.rate)]


def words(part: Part) -> list[Token]:
    """60 ms around the steady state of each of Hillenbrand's words."""
    tokens = []
    for word in corpora.hillenbrand(part):
        start, end, _ = word.phones[0]
        span = max(start, word.steady_time - 0.03), min(end, word.steady_time + 0.03)
        samples = corpora.read(word.path)
        tokens.append(Token(samples, *span, word.formants[:3], CEILINGS[word.group], word.group))
    return tokens


def in_noise(tokens: list[Token], part: Part, snr_db: float) -> list[Token]:
    noises = corpora.noises(part)
    return [
        replace(token, recording=acoustics.mix(token.recording, noises[i % len(noises)], snr_db))
        for i, token in enumerate(tokens)
    ]


def in_rooms(tokens: list[Token], rt60: float, direct_db: float) -> list[Token]:
    rng = np.random.default_rng(1)
    rooms = (acoustics.simulate_room(rng, rt60, direct_db) for _ in tokens)
    return [
        replace(token, recording=acoustics.reverberate(token.recording, room))
        for token, room in zip(tokens, rooms, strict=True)
    ]


def by_telephone(tokens: list[Token]) -> list[Token]:
    """A formant above the telephone's band is not scored."""
    return [
        replace(
            token,
            recording=acoustics.telephone(token.recording),
            truth=np.where(token.truth < 3400, token.truth, np.nan),
            rate=8000,
        )
        for token in tokens
    ]


def sentences(part: Part) -> list[Token]:
    """Whole vowels of read sentences, where three of Praat's ceilings agree nearly throughout."""
    if part == "test":
        tracks = [praat_tracks.track(u, corpora.read(u.path)) for u in corpora.timit()]
    else:
        tracks = praat_tracks.tracked("librispeech", part)
    tokens = []
    for track in tracks:
        formants = open_speech.agreed(track, votes=3)[:, :3]
        ceiling = track.ceiling
        times = np.arange(len(formants)) * praat_tracks.STEP
        for start, end, label in track.utterance.phones:
            inside = formants[(times >= start) & (times < end)]
            vowel = (
                label in VOWELS | {"ux", "ax", "ix", "axr"} if part == "test" else is_vowel(label)
            )
            vowel &= end < times[-1]
            if vowel and len(inside) >= 3 and np.isfinite(inside).mean(axis=0).min() >= 0.8:
                truth = np.nanmean(inside, axis=0)
                group = "r-coloured" if truth[2] < 0.39 * ceiling else ""
                tokens.append(Token(track.samples, start, end, truth, ceiling, group))
    return tokens


def moving(seed: int, count: int = 600) -> list[Token]:
    """30 to 120 ms of new voices from the training synthesizer, against their mean formants."""
    rng, tokens = np.random.default_rng([seed, 2, 2]), []
    for _ in range(count):
        clip, first = synthetic.synthetic_clip(rng, []), rng.integers(12, 44)
        last = first + rng.integers(6, 25)
        truth = clip.formants[first:last].mean(axis=0)
        span = first * FRAME / RATE, last * FRAME / RATE
        tokens.append(Token(clip.samples, *span, truth[:3], 5000 * truth[3] / 3500))
    return tokens


def _cascade(rng: np.random.Generator, f0: float, scale: float, nasal: bool) -> Token:
    """A steady vowel from a textbook cascade of resonators, apart from the training synthesizer."""

    formants = next(v for v in iter(lambda: list(random_vowel(rng, scale)), []) if v[0] > f0)
    phase = np.arange(RATE // 4) * f0 / RATE % 1
    if rng.random() < 0.5:
        sound = signal.lfilter([1], [1, -0.95], np.diff(phase, prepend=1) < 0)
    else:  # Rosenberg's flow, radiated
        rising, falling = 0.5 - 0.5 * np.cos(np.pi * phase / 0.4), np.cos((phase - 0.4) / 0.102)
        sound = np.diff(np.where(phase < 0.4, rising, falling * (phase < 0.56)), prepend=0)
    poles = [*formants, min(formants[3] + 1000 * scale, 7600)]
    for hertz, bandwidth in zip(poles, (70, 90, 130, 180, 250), strict=True):
        sound = signal.lfilter([1], section(hertz, bandwidth), sound)
    if nasal:
        sound = signal.lfilter(section(450 * scale, 100), section(270 * scale, 100), sound)
    sound = acoustics.mix(0.3 * sound / np.abs(sound).max(), rng.normal(size=len(sound)), 50)
    return Token(sound, 0.1, 0.16, np.array(formants[:3]), 5000 * scale)


def steady(seed: int, count: int = 200) -> Iterator[tuple[str, list[Token]]]:
    """Vowels from the whole space, with F1 above F0."""
    rng = np.random.default_rng([seed, 3, 3])
    for low, high in ((70, 150), (150, 250), (250, 350), (350, 500)):
        pitches = rng.uniform(low, high, count)
        scales = np.interp(pitches, [120, 220, 450], [1, 1.17, 1.4]) * rng.uniform(0.9, 1.1, count)
        tokens = [_cascade(rng, *voice, False) for voice in zip(pitches, scales, strict=True)]
        yield f"F0 {low}–{high} Hz", tokens
    voices = ((rng.uniform(90, 250), random_scale(rng)) for _ in range(count))
    yield "nasal, F0 90–250 Hz", [_cascade(rng, *voice, True) for voice in voices]


def conditions(part: Part) -> dict[str, list[Token]]:
    clean, running, seed = words(part), sentences(part), int(part == "test")
    return {
        "words": clean,
        **{f"words, {group}": [t for t in clean if t.group == group] for group in CEILINGS},
        "words, noise at 10 dB": in_noise(clean, part, 10),
        "words, noise at 0 dB": in_noise(clean, part, 0),
        "words, office": in_rooms(clean, 0.3, 6),
        "words, hall": in_rooms(clean, 0.8, 0),
        "words, telephone": by_telephone(clean),
        "sentences": running,
        "sentences, r-coloured": [token for token in running if token.group],
        "sentences, noise at 10 dB": in_noise(running[::2], part, 10),
        "synthetic, moving": moving(seed),
        **{f"synthetic, {name}": tokens for name, tokens in steady(seed)},
    }
