"""Frames on the test speakers: as accurate as the docs say, and as the goals ask."""

from itertools import islice

import numpy as np
import pytest

import rtfront
from benchmarks.formants.scores import mean_error, within
from benchmarks.frames import contours, pitch, speech
from benchmarks.tables import published
from models import corpora
from models.corpora import RATE
from rtfront.analysis.stream import contours as tracker

pytestmark = pytest.mark.usefixtures("data")


@pytest.fixture(scope="module")
def words(data):
    return dict(islice(contours.conditions("test"), 2))


def at_their_times(words, column):
    tracks = (rtfront.track(word.samples, RATE) for word in words)
    pairs = zip(tracks, words, strict=True)
    return np.vstack([contours.at_times(track, column, word.times) for track, word in pairs])


@pytest.mark.parametrize(("name", "goal"), [("words", 0.6), ("words, noise at 10 dB", 0.5)])
def test_tracks_are_nearer_the_corrected_contours_than_praat_s(words, name, goal):
    words = words[name]
    hertz, truth = at_their_times(words, "f{}"), np.vstack([word.truth for word in words])
    given = np.isfinite(hertz[:, :1])
    assert given.mean() >= 0.98
    truth = np.where(given, truth, np.nan)
    praat = [contours.praat_track(word.samples, word.ceiling) for word in words]
    theirs = [contours.at_times(t, "f{}", w.times) for t, w in zip(praat, words, strict=True)]
    ours = mean_error(hertz, truth)
    ratios = ours / mean_error(np.vstack(theirs), truth)
    assert ratios.max() < 1 and ratios.mean() <= goal
    stated = np.array(published("frames.contours.errors", name)["rtfront"].split("/"), float)
    assert (ours <= 1.1 * stated + 0.5).all()
    held = within(hertz, truth, at_their_times(words, "f{}_uncertainty"))
    assert held.min() >= 57 and held.max() <= 85


def test_the_kalman_filter_steadies_formants_in_noise(words, monkeypatch):
    def wobble():
        hertz = at_their_times(words["words, noise at 10 dB"][::5], "f{}").reshape(-1, 8, 3)
        return np.nanmean(np.abs(np.diff(hertz, 2, axis=1)))

    filtered = wobble()
    monkeypatch.setattr(tracker, "_DRIFT", 100)  # then it trusts each measurement alone
    assert filtered < 0.9 * wobble()


def test_formants_in_sentences_are_there_and_seldom_jump():
    given, jumping = [], []
    for sentence in corpora.timit()[::2]:
        track = rtfront.track(sentence.path)
        for start, end, label in sentence.phones:
            if label in corpora.NUCLEI | contours.GLIDES:
                logs = np.log(contours.at_times(track, "f{}", np.arange(start, end, 0.01)))
                given.append(np.isfinite(logs[len(logs) // 2]).all())
                jumping.append((np.abs(np.diff(logs[1:], axis=0)) > 0.25).any())
    assert np.mean(given) >= 0.98 and np.mean(jumping) <= 0.03


def test_f0():
    for (name, voices), goal in zip(pitch.conditions("test"), (96, 93), strict=False):
        found = np.array(list(map(pitch.FINDERS["frames"], voices)), float)
        off = np.abs(found / [voice.f0 for voice in voices] - 1)
        stated = float(published("frames.pitch.shares", name)["frames"].split("/")[0])
        assert 100 * np.mean(off < 0.05) >= max(goal, stated - 2)
        assert np.mean(off > 0.2) <= 0.02


@pytest.mark.parametrize(("snr", "goal"), [(20, 3.5), (0, 10.5)])
def test_speech(snr, goal):
    wrong = [(track["speech"] > 0.5) != truth for _, track, truth in speech.heard_in_noise(snr)]
    stated = published("frames.speech.frame_errors", f"{snr} dB")["rtfront"].split()[0]
    assert 100 * np.concatenate(wrong).mean() <= min(goal, 1.2 * float(stated))
