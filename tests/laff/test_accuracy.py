"""On real speech by the test speakers."""

import pytest

from benchmarks.laff import english, languages
from models.laff.hearing import Setting
from models.laff.speakers import WORDS


@pytest.fixture(scope="module")
def words(data):
    return english.hear(WORDS, "test", lambda _: Setting())


@pytest.fixture(scope="module")
def sentences(data):
    return english.hear("timit", "test", lambda _: Setting())


@pytest.mark.parametrize(("kind", "goal"), [("words", 92), ("sentences", 82)])
def test_features_are_accurate_and_calibrated(kind, goal, request):
    people = request.getfixturevalue(kind)
    for verdicts in (english.afresh(people), english.adapted(people)):
        assert english.accuracy(*english.chances_and_signs(verdicts)).mean() >= goal
        assert english.calibration_error(*english.chances_and_signs(verdicts)) < 8


def test_a_whole_vowel_is_named(words):
    verdicts = english.afresh(words, whole=True)
    assert english.named(verdicts) >= 90
    for vowel in english.TWELVE:
        assert english.named([verdict for verdict in verdicts if verdict[1] == vowel]) >= 70, vowel


def test_features_hold_in_other_languages(data):
    verdicts = languages.monophthongs(languages.labelled("field-words")[::2], whole=False)
    assert english.accuracy(*english.chances_and_signs(verdicts, languages.QUALITIES)).mean() >= 85


def test_the_lexicon_names_most_digits(data):
    pytest.importorskip("pocketsphinx")
    from benchmarks.laff.words import digits, ours, score

    task = digits()
    assert score(ours(task.words), task)[0] >= 60
