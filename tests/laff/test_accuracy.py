"""On real speech by the test speakers."""

import numpy as np
import pytest

from benchmarks import features, tracks
from models import corpora
from models.laff.hearing import WORDS, Setting


@pytest.fixture(scope="module")
def words(data):
    return features.hear(WORDS, "test", lambda _: Setting())


@pytest.fixture(scope="module")
def sentences(data):
    return features.hear("timit", "test", lambda _: Setting())


@pytest.mark.parametrize(("kind", "goal"), [("words", 92), ("sentences", 82)])
def test_features_are_accurate_and_calibrated(kind, goal, request):
    people = request.getfixturevalue(kind)
    for verdicts in (features.afresh(people), features.adapted(people)):
        assert features.accuracy(*features.table(verdicts)).mean() >= goal
        assert features.calibration(verdicts)[0] < 8


def test_the_example_recognizer_names_most_words(words):
    assert features.recognized(words, "test", one_detector=True) >= 75


def test_tracks_are_nearer_the_corrected_contours_than_praats(data):
    ours, praats = [], []
    for word in corpora.hillenbrand("test")[::5]:
        samples, times = corpora.read(word.path), tracks.moments(word)
        ours.append(tracks.read_at(tracks.ours(tracks.follow(samples)), times) - word.contour)
        praat = tracks.praat(samples, tracks.CEILINGS[word.group])
        praats.append(tracks.read_at(praat, times) - word.contour)
    assert all(np.nanmean(np.abs(ours), axis=(0, 1)) < np.nanmean(np.abs(praats), axis=(0, 1)))
