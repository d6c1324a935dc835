"""On real speech by the test speakers."""

import pytest

from benchmarks import features, inventories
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
