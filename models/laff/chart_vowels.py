"""Every vowel of the IPA's chart, synthesized, for those that the recorded languages lack."""

import numpy as np

from models import synthesizer
from models.acoustics import Rng, log_uniform
from models.corpora import RATE, Phone
from rtfront.analysis.phones.vowel_chart import CHART, NASAL, ipa_vowel

# An idealized man's formants, from close to open. Central vowels lie between front and back.
_F1 = (285, 365, 400, 480, 560, 670, 760)
_F2 = {  # front and back, by whether the lips are rounded
    False: ((2230, 2170, 2080, 1950, 1830, 1700, 1600), (1280, 1230, 1200, 1180, 1170, 1120, 1070)),
    True: ((1820, 1700, 1560, 1520, 1470, 1400, 1350), (730, 750, 760, 830, 910, 930, 950)),
}
_CENTRAL_F2 = {"ɨ": 1620, "ʉ": 1450, "ɘ": 1600, "ɵ": 1300, "ə": 1480}
_MOVING = ("aɪ", "aʊ", "ɔɪ", "eɪ", "oʊ", "ɛi", "œy", "ui", "iu", "ɛu", "iə", "uə", "ia", "ua", "eə")
SYMBOLS = (*CHART, *"iyueøoɯ", "ɝ", *(letter + NASAL for letter in "ɛɑɔ"), *_MOVING)
_PAUSE = 0.15


def chart_formants(letter: str) -> np.ndarray:
    """F1 to F4 in Hz."""
    if letter == "ɝ":
        return np.array([470.0, 1350, 1690, 3250])
    openness, backness, rounded = CHART[letter]
    front, back = (side[openness] for side in _F2[rounded])
    f2 = _CENTRAL_F2.get(letter, front + (back - front) * backness / 4)
    palatal = max(0, 1 - openness / 4.5) * max(0, 1 - backness / 2)
    f3 = 2380 - 220 * palatal if rounded else 2480 + 520 * palatal**2
    f1 = _F1[openness] + backness * (5 if openness < 3 else -10 * (openness > 4))
    return np.array([f1, f2, f3, 3300 if rounded else 3550], float)


def speaker(rng: Rng, count: int) -> tuple[np.ndarray, list[Phone]]:
    """One voice says this many vowels, with pauses between them."""
    scale = min(synthesizer.random_scale(rng), 1.45)
    shape = scale * np.exp(rng.normal(0, (0.06, 0.025, 0.025, 0.025)))
    pitch = 118 * scale**3 * np.exp(rng.normal(0, 0.17))
    pause, pieces, phones, at = np.zeros(round(_PAUSE * RATE), np.float32), [], [], _PAUSE
    for symbol in map(str, rng.choice(SYMBOLS, count)):
        sound = _vowel(rng, symbol, shape, min(pitch, 330))
        pieces += [pause, sound]
        phones.append((at, at + len(sound) / RATE, symbol))
        at += len(sound) / RATE + _PAUSE
    samples = np.concatenate([*pieces, pause])
    return samples + rng.normal(0, 1e-4, len(samples)).astype(np.float32), phones


def _vowel(rng: Rng, symbol: str, shape: np.ndarray, pitch: float) -> np.ndarray:
    sound = ipa_vowel(symbol)
    seconds = log_uniform(rng, 0.16 if sound.offglide else 0.09, 0.35)
    along = np.linspace(0, 1, round(seconds * RATE / synthesizer.FRAME))[:, None]
    scatter = np.exp(rng.normal(0, (0.06, 0.045, 0.035, 0.03)))
    formants = np.tile(chart_formants("ɝ" if sound.rhotic else sound.letter), (len(along), 1))
    if sound.offglide:
        moved = np.clip((along - rng.uniform(0.15, 0.45)) / 0.5, 0, 1) * rng.uniform(0.7, 1)
        formants += moved * (chart_formants(sound.offglide) - formants)
    for edge in (along, 1 - along):
        if rng.random() < 0.5:  # a consonant's transition
            locus = np.array([280, rng.uniform(900, 2000), rng.uniform(2200, 2800), 3400])
            formants += 0.5 * np.exp(-edge * seconds / 0.02) * (locus - formants)
    formants = np.sort(formants * scatter * shape, axis=1)
    f0 = pitch * np.exp(rng.normal(0, 0.08) + rng.normal(-0.05, 0.12) * along[:, 0])
    swell = np.minimum(1, np.minimum(along / 0.02, (1 - along) / 0.04)[:, 0] * seconds)
    plain = rng.random() < 0.5
    return synthesizer.synthesize(rng, formants, f0, swell, plain=plain, nasal=sound.nasal)
