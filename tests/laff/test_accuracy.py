"""On real speech by the test speakers."""

import numpy as np
import pytest

from benchmarks import features, inventories, tracks
from models import corpora
from models.laff.hearing import Setting
from models.laff.speakers import WORDS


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


def test_a_whole_vowel_is_named(words):
    assert features.calibration(features.afresh(words, whole=True))[3] >= 90


def test_features_hold_in_other_languages(data):
    verdicts = inventories.monophthongs(inventories.labelled("field-words")[::2], whole=False)
    assert features.accuracy(*features.table(verdicts, inventories.QUALITIES)).mean() >= 85


def test_the_lexicon_names_most_digits(data):
    pytest.importorskip("pocketsphinx")
    from benchmarks import lexicon

    task = lexicon.digits()
    assert lexicon.score(lexicon.ours(task.words), task)[0] >= 60


def test_tracks_are_nearer_the_corrected_contours_than_praats(data):
    ours, praats = [], []
    for word in corpora.hillenbrand("test")[::5]:
        samples, times = corpora.read(word.path), tracks.moments(word)
        ours.append(tracks.read_at(tracks.ours(tracks.follow(samples)), times) - word.contour)
        praat = tracks.praat(samples, tracks.CEILINGS[word.group])
        praats.append(tracks.read_at(praat, times) - word.contour)
    assert all(np.nanmean(np.abs(ours), axis=(0, 1)) < np.nanmean(np.abs(praats), axis=(0, 1)))
