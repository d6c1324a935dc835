"""Keywords that are found, missed and falsely heard."""

from functools import cache

import numpy as np

import rtfront
from benchmarks.landmarks.conditions import conditions
from benchmarks.tables import Rows, table
from benchmarks.words import sentences
from models import corpora
from models.corpora import RATE

_LEAST_CONFIDENCE = 0.1


def spotted(front_end: rtfront.FrontEnd, samples: np.ndarray) -> list[rtfront.Word]:
    events = front_end.push_events(samples, tracks=False) + front_end.flush_events(tracks=False)
    return [event for event in events if isinstance(event, rtfront.Word)]


@cache
def keywords(shortest: int = 8, longest: int = 99) -> list[str]:
    words = {word for sentence in sentences.timit() for word in sentence.words}
    return sorted(word for word in words if shortest <= len(word) <= longest)


@cache
def _trial(condition: str, shortest: int, longest: int) -> tuple[np.ndarray, list[rtfront.Word]]:
    """The confidence of each word that was said, or 0, and the false alarms.

    A word that starts like one that was said, as "computer" in "computers", counts as neither.
    """
    words, hear = keywords(shortest, longest), conditions()[condition]
    front_end = rtfront.FrontEnd(RATE, words=words, sensitivity=1 - _LEAST_CONFIDENCE)
    hits, false = [], []
    for number, sentence in enumerate(sentences.timit()):
        found, said = spotted(front_end, hear(sentence.samples, number)), sentence.words
        for word in set(said) & set(words):
            hits.append(max((w.confidence for w in found if w.text == word), default=0))
        false += [w for w in found if not any(w.text[:5] in other for other in said)]
    return np.array(hits), false


@table("words | speech | sensitivity | found, % | false alarms for each word and hour")
def in_sentences() -> Rows:
    hours = sum(len(sentence.samples) for sentence in sentences.timit()) / RATE / 3600
    for letters, condition, sensitivities in (
        ((8, 99), "clean", (0.2, 0.5, 0.8)),
        ((8, 99), "noise at 10 dB", (0.5,)),
        ((5, 7), "clean", (0.5,)),
    ):
        (hits, false), count = _trial(condition, *letters), len(keywords(*letters))
        name = f"{count} of {letters[0]} " + ("or more" if letters[1] > 9 else f"to {letters[1]}")
        for sensitivity in sensitivities:
            alarms = sum(word.confidence >= 1 - sensitivity for word in false) / count / hours
            found = 100 * float(np.mean(hits >= 1 - sensitivity))
            yield [f"{name} letters", condition, sensitivity, found, f"{alarms:.2f}"]


@table("confidence | words | really said, %")
def calibration() -> Rows:
    hits, false = _trial("clean", 8, 99)
    edges = [_LEAST_CONFIDENCE, 0.3, 0.5, 0.7, 0.9, 1]
    right, wrong = (np.histogram(each, edges)[0] for each in (hits, [w.confidence for w in false]))
    for low, high, said, count in zip(edges, edges[1:], right, right + wrong, strict=False):
        yield [f"{low} to {high}", count, 100 * float(said / max(count, 1))]


@table("wake word | found, % | at 10 dB, % | longest wait after its end, ms")
def wake_words() -> Rows:
    """Picovoice's, each said by some 60 people at home, and given as plain text."""
    hear = conditions()["noise at 10 dB"]
    for folder in sorted(corpora.data_folder().glob("wake-words/*/")):
        front_end = rtfront.FrontEnd(RATE, words=[word := folder.name.replace("-", " ")])
        sounds = [np.pad(corpora.read(path), RATE // 4) for path in sorted(folder.glob("*.ogg"))]
        clean = [spotted(front_end, sound) for sound in sounds]
        noisy = [spotted(front_end, hear(sound, n)) for n, sound in enumerate(sounds)]
        waits = [(w.decided_at or 0) - (w.end or 0) for found in clean + noisy for w in found]
        shares = (100 * float(np.mean(list(map(bool, each)))) for each in (clean, noisy))
        yield [word, *shares, round(1000 * max(waits))]
