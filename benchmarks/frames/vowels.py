"""Whole vowels of Hillenbrand's words, against his times and his corrected contours."""

import numpy as np

import rtfront
from benchmarks.formants.scores import fields, mean_error, slashed
from benchmarks.tables import Rows, table
from models import acoustics, corpora
from models.corpora import RATE, Part


def _whole_vowel(samples: np.ndarray, start: float, end: float) -> rtfront.VowelEnd | None:
    front_end = rtfront.FrontEnd(RATE)
    events = front_end.push_events(samples) + front_end.flush_events()
    ends = (event for event in events if isinstance(event, rtfront.VowelEnd))
    return next((vowel for vowel in ends if start <= vowel.landmark_time < end), None)


@table("sound | % found | onset, ms | end, ms | middle, Hz")
def errors(part: Part = "test") -> Rows:
    """Median errors of the times, and the mean error of F1/F2/F3 against the contour at 50%."""
    words, noises = corpora.hillenbrand(part), corpora.noises(part)
    clean = [corpora.read(word.path) for word in words]
    noisy = [acoustics.mix(sound, noises[n % len(noises)], 10) for n, sound in enumerate(clean)]
    for name, sounds in {"words": clean, "words, noise at 10 dB": noisy}.items():
        found = [
            (vowel, word)
            for sound, word in zip(sounds, words, strict=True)
            if (vowel := _whole_vowel(sound, *word.phones[0][:2]))
        ]
        misses = [np.subtract((v.onset or 0, v.time), word.phones[0][:2]) for v, word in found]
        middles = np.array([word.contour[4] for _, word in found])
        hertz = mean_error(fields((vowel for vowel, _ in found), "f{}"), middles)
        milliseconds = 1000 * np.median(np.abs(misses), axis=0)
        yield [name, 100 * len(found) / len(words), *milliseconds, slashed(hertz)]
