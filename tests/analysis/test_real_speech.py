"""The landmark targets, on speakers and noises that set no weight."""

import numpy as np
import pytest
from scipy import signal

import rtfront
from benchmarks.landmarks.scores import calibration_error, score
from models import acoustics, corpora
from models.landmarks.speech import Speech, load
from tests.sounds import RATE, agreement, landmarks


@pytest.fixture(scope="module")
def sentences(data):
    return [load(utterance) for utterance in corpora.timit()]


def test_sentences(sentences):
    result = score(sentences)
    assert result.tally.strict <= 15
    assert result.tally.lenient <= 5.5
    assert all(np.percentile(result.tally.delays, [50, 95]).round() <= [50, 90])
    assert calibration_error(result.confidences, result.tally.correct) < 0.05


@pytest.mark.parametrize("group", ["men", "women", "children"])
def test_words(data, group):
    words = [load(word) for word in corpora.hillenbrand("test") if word.group == group]
    assert score(words).tally.strict <= 4


def test_a_close_vowel_in_a_word_does_not_wait_as_a_hum_would(data):
    words = [word for word in corpora.hillenbrand("test") if word.phones[0][2] in ("iy", "uw")]
    waits = [rtfront.analyze(word.path)[0].decided_at - word.phones[0][0] for word in words]
    assert np.percentile(waits, 90) < 0.25


def test_sentences_in_noise(sentences):
    noises = corpora.noises("test")
    noisy = (
        Speech(acoustics.mix(speech.samples, noises[n % len(noises)], 10), speech.phones)
        for n, speech in enumerate(sentences)
    )
    assert score(noisy).tally.strict <= 18


def test_noise_alone(data):
    clips = corpora.noises("test")
    minutes = sum(map(len, clips)) / RATE / 60
    assert sum(len(rtfront.analyze(clip, RATE)) for clip in clips) / minutes <= 2


@pytest.mark.parametrize("rate", [22050, 44100, 48000])
def test_other_rates(sentences, rate):
    speech = np.concatenate([sentence.samples for sentence in sentences[::8]])
    assert (
        agreement(landmarks(signal.resample_poly(speech, rate, RATE), rate), landmarks(speech))
        >= 0.95
    )
