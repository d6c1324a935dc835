"""Scores the shipped landmark detector on the test speakers and noises."""

import numpy as np

import rtfront
from benchmarks.formants.peers import praat
from benchmarks.formants.scores import fields, mean_error, slashed
from benchmarks.formants.tokens import CEILINGS, Token
from benchmarks.landmarks.conditions import conditions, without_speech
from benchmarks.landmarks.scores import COLUMNS, calibration_error, columns, score
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import RATE
from models.landmarks.speech import Speech, load


@table("words | rtfront, Hz | Praat, told")
def carried_formants() -> Rows:
    """A landmark's own formants, and Praat's around it, against the corrected contour."""
    found, moments = [], []
    for word in corpora.hillenbrand("test"):
        samples, (start, end, _) = corpora.read(word.path), word.phones[0]
        times = start + (end - start) * np.arange(1, 9) / 10
        for mark in [m for m in rtfront.analyze(samples, RATE) if times[0] <= m.time <= times[-1]][
            :1
        ]:
            truth = np.array([np.interp(mark.time, times, formant) for formant in word.contour.T])
            found.append(mark)
            moments.append(
                Token(samples, mark.time - 0.02, mark.time + 0.02, truth, CEILINGS[word.group])
            )
    truths = np.array([moment.truth for moment in moments])
    estimates = fields(found, "f{}"), np.array([praat(moment) for moment in moments])
    yield [len(found), *(slashed(mean_error(hertz, truths)) for hertz in estimates)]


@table(f"condition | {COLUMNS} | calibration error")
def by_condition() -> Rows:
    sentences = [load(utterance) for utterance in corpora.timit()]
    for name, alter in conditions().items():
        found = score(Speech(alter(s.samples, n), s.phones) for n, s in enumerate(sentences))
        error = calibration_error(found.confidences, found.tally.correct)
        yield [name, *columns(found.tally), f"{error:.3f}"]


@table("vowel | count | deleted % | inserted %")
def by_context() -> Rows:
    vowels = score(map(load, corpora.timit())).vowels
    contexts, missed, inserted = map(np.array, zip(*vowels, strict=True))
    for name in np.unique(contexts):
        these = contexts == name
        yield [name, sum(these), 100 * missed[these].mean(), 100 * inserted[these].mean()]


@table("sensitivity | strict % | deleted | inserted | lenient %")
def by_sensitivity() -> Rows:
    for sensitivity in (0.1, 0.3, 0.5, 0.7, 0.9):
        found = score(map(load, corpora.timit()), sensitivity=sensitivity)
        yield [sensitivity, *columns(found.tally)[:4]]


@table("talkers | strict % | deleted | inserted")
def words() -> Rows:
    for group in CEILINGS:
        found = score(load(word) for word in corpora.hillenbrand("test") if word.group == group)
        yield [group, *columns(found.tally)[:3]]


@table("sound | source | landmarks a minute | % of frames called speech")
def false_alarms() -> Rows:
    marked = without_speech(lambda clip: rtfront.analyze(clip, RATE))
    called = without_speech(lambda clip: np.flatnonzero(rtfront.track(clip, RATE)["speech"] > 0.5))
    return ([*row, frames / 60] for row, (_, _, frames) in zip(marked, called, strict=True))
