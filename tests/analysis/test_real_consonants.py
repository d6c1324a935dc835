"""Consonant landmarks on the test speakers: as accurate as the docs say, and as the goals ask."""

import numpy as np
import pytest

from benchmarks import consonants
from benchmarks.landmarks.conditions import conditions
from benchmarks.tables import published
from models import corpora
from models.landmarks.speech import Speech
from rtfront.analysis.landmarks.detectors import CONSONANT_KINDS
from rtfront.analysis.phones.table import BY_IPA, CONSONANT_FEATURES

pytestmark = pytest.mark.usefixtures("data")
PLACES = ("labial", "coronal", "dorsal")


def assert_f1(f1, goal, table, row):
    assert f1 >= goal
    assert f1 >= float(published(table, row)["F1 within 20 ms"]) - 0.02


def test_clean_sentences():
    assert_f1(consonants.clean(0.02).f1(), 0.8, "consonants.by_condition", "clean")
    loose = consonants.clean(0.03)
    assert loose.calibration_error() < 0.06
    assert np.percentile([one.decided_at - one.time for one, _ in loose.hits], 95) <= 0.08


@pytest.mark.parametrize("kind", CONSONANT_KINDS)
def test_each_kind(kind):
    assert_f1(consonants.clean(0.02).f1(kind), 0.74, "consonants.by_kind", kind)


@pytest.mark.parametrize(("name", "goal"), [("noise at 10 dB", 0.7), ("telephone", 0.77)])
def test_degraded_sentences(name, goal):
    alter, sentences = conditions()[name], enumerate(consonants.english())
    heard = consonants.hear(Speech(alter(one.samples, n), one.phones) for n, one in sentences)
    assert_f1(consonants.score(heard, 0.02).f1(), goal, "consonants.by_condition", name)


@pytest.mark.parametrize("name", CONSONANT_FEATURES)
def test_each_feature(name):
    assert consonants.clean(0.03).feature(name) >= (83 if name == "voiced" else 90)


@pytest.mark.parametrize("place", PLACES)
def test_a_burst_tells_each_of_the_three_places(place):
    named = [
        max(PLACES, key=lambda name: getattr(one, name))
        for one, mark in consonants.clean(0.03).hits
        if mark.kind == "Sr" and BY_IPA[mark.phone].features[place]
    ]
    assert len(named) > 100 and named.count(place) >= 0.8 * len(named)


def test_a_nasal_s_release_is_not_taken_for_a_stop_s():
    found = consonants.clean(0.03).confusions
    assert found["Nr", "Sr"] < 0.04 * found["Nr", "Nr"]


def test_backgrounds_have_few():
    clips = corpora.noises("test")
    minutes = sum(map(len, clips)) / corpora.RATE / 60
    assert sum(len(consonants.consonants(clip)) for clip in clips) / minutes <= 3
