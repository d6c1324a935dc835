"""Stretches of speech, and the pace that follows from them."""

import numpy as np
import pytest

import rtfront
from models.landmarks.speech import Speech, retime
from rtfront.analysis.statistics.pace import Pace, pace
from tests.sounds import RATE, murmur, silence, vowel


def edges(samples):
    events = rtfront.analyze(samples, RATE, speech=True)
    return [event for event in events if not isinstance(event, rtfront.Landmark)]


def pace_of(samples):
    stretches = [(end.time - end.duration, end.time) for end in edges(samples)[1::2]]
    return pace([mark.time for mark in rtfront.analyze(samples, RATE)], stretches)


def slowed(samples, factor):
    sound = Speech(samples, [(0, 1, "")])
    return retime(sound, [0, sound.seconds], [0, sound.seconds / factor]).samples


def test_a_pause_ends_a_stretch_and_a_closure_does_not():
    sound = np.r_[silence(1), vowel(0.3), silence(0.1), vowel(0.3), silence(0.6), vowel(0.3)]
    found = edges(sound)
    assert [type(event) for event in found] == 2 * [rtfront.SpeechStart, rtfront.SpeechEnd]
    assert [event.time for event in found] == pytest.approx([1, 1.7, 2.3, 2.6], abs=0.06)
    assert found[0].decided_at < 1.1 and found[2].decided_at < 2.4
    assert found[1].duration == pytest.approx(found[1].time - found[0].time)
    assert found[3].time <= found[3].decided_at == len(sound) / RATE


def test_edges_are_decided_soon_and_nearly_every_vowel_lies_between_them(speech):
    found = edges(speech)
    assert all(0 < start.decided_at - start.time <= 0.1 for start in found[::2])
    assert all(0 <= end.decided_at - end.time <= 0.3 for end in found[1::2])
    vowels = [mark.time for mark in rtfront.analyze(speech, RATE)]
    assert np.mean(np.searchsorted([event.time for event in found], vowels) % 2) > 0.95


def test_silence_and_hiss_are_no_speech():
    assert edges(np.r_[silence(1), np.random.default_rng(0).normal(0, 0.01, 3 * RATE)]) == []


def test_a_stretch_without_a_vowel_is_part_of_a_pause():
    assert pace([1.2, 1.6, 5.5], [(0, 0.2), (1, 2), (3, 3.5), (5, 6)]) == Pace(1.5, 2, 1, 3)
    assert pace([], [(0, 1)]) == pace([1], []) == Pace(None, 0, 0, 0)


@pytest.mark.parametrize("seconds", [0.2, 0.4, 0.6])
def test_slow_syllables_have_a_slow_rate_and_no_pause(seconds):
    syllables = np.concatenate(8 * [murmur(0.15), vowel(seconds)])
    found = pace_of(np.r_[silence(1), syllables, silence(1)])
    assert found.pauses == 0
    assert found.articulation_rate == pytest.approx(1 / (seconds + 0.15), rel=0.15)


def test_slowing_speech_slows_its_rate_as_much(speech):
    usual, slow = pace_of(speech), pace_of(slowed(speech, 0.35))
    assert slow.speaking_time == pytest.approx(usual.speaking_time / 0.35, rel=0.15)
    assert slow.articulation_rate == pytest.approx(0.35 * usual.articulation_rate, rel=0.2)
