"""Scores the mouth's shapes against people's phones."""

from collections.abc import Iterable

import numpy as np

import rtfront
from benchmarks.phones import english
from benchmarks.tables import Rows, table
from models import acoustics, corpora
from models.corpora import RATE, Phone
from models.landmarks.speech import Speech, load
from models.phones import UNRELEASED, is_vowel
from rtfront.analysis.phones.table import PAUSE, nearest
from rtfront.analysis.phones.visemes import SHAPES


def whole_phones(labels: Iterable[Phone]) -> list[Phone]:
    """A closure and its release are one phone."""
    phones: list[Phone] = []
    closed = None
    for start, end, label in labels:
        if (ipa := nearest(label)) and ipa != PAUSE:
            phones.append((phones.pop()[0] if closed == ipa[0] else start, end, ipa))
        closed = ipa if label.endswith(UNRELEASED) else None
    return phones


def score(recordings: Iterable[Speech]) -> list[float]:
    """The columns of `by_condition`."""
    labials, others, right, delays = [], [], [], []
    for speech in recordings:
        events = rtfront.analyze(speech.samples, RATE, visemes=True)
        visemes = [event for event in events if isinstance(event, rtfront.Viseme)]
        names, times = np.array(["sil", *(v.name for v in visemes)]), [v.time for v in visemes]
        delays += [viseme.decided_at - viseme.time for viseme in visemes]
        for start, end, ipa in whole_phones(speech.phones):
            middle_half = np.linspace(0.75 * start + 0.25 * end, 0.25 * start + 0.75 * end, 9)
            shown = names[np.searchsorted(times, middle_half, "right")]
            right.append(shown[4] in SHAPES[ipa])
            if SHAPES[ipa][0] == "PP":
                labials.append("PP" in shown)
            elif not is_vowel(ipa):
                others.append("PP" in shown)
    shares = (100 * float(np.mean(hits)) for hits in (labials, others, right))
    return [*shares, round(1000 * max(delays))]


@table("speech | [p b m] shut, % | other consonants shut | right shape | longest delay, ms")
def by_condition() -> Rows:
    sentences, noises = english(), corpora.noises("test")
    noisy = (
        Speech(acoustics.mix(speech.samples, noises[n % len(noises)], 10), speech.phones)
        for n, speech in enumerate(sentences)
    )
    yield ["TIMIT", *score(sentences)]
    yield ["TIMIT, noise at 10 dB", *score(noisy)]
    yield ["acted German", *score(map(load, corpora.transcribed("german")))]
