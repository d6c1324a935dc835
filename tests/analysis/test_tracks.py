import numpy as np
import pytest

import rtfront
from rtfront.analysis.events import Spectrum
from tests.sounds import RATE, landmarks, silence, vowel


def events_of(samples, kind, **asked):
    front_end = rtfront.FrontEnd(RATE)
    events = front_end.push_events(samples, **asked) + front_end.flush_events()
    return [event for event in events if isinstance(event, kind)]


def test_a_track_follows_a_slide_without_lag_and_then_ends():
    start, end = (730, 1100, 2500, 3400), (320, 2200, 2900, 3500)
    sound = np.r_[silence(0.5), vowel(1.5, [start, end]), silence(0.5)]
    points = events_of(sound, rtfront.TrackPoint)
    times = np.array([point.time for point in points])
    assert np.diff(times) == pytest.approx(0.01)
    inside = (times > 0.55) & (times < 1.95)
    assert inside.sum() >= 138
    error = np.array([p.f2 for p in points]) - np.interp(times, [0.5, 2], [start[1], end[1]])
    assert abs(error[inside].mean()) < 15
    assert np.abs(error[inside]).max() < 80
    [ended] = events_of(sound, rtfront.VowelEnd)
    assert (ended.time, ended.duration) == pytest.approx((2, 1.5), abs=0.04)


@pytest.mark.parametrize("seconds", [0.3, 2.5, 11])
def test_the_end_describes_the_whole_vowel_however_long(seconds):
    sound = vowel(seconds, [(700, 1200, 2500, 3400), (600, 1700, 2500, 3400)])
    [ended] = events_of(np.r_[silence(0.3), sound, silence(0.3)], rtfront.VowelEnd)
    assert (ended.f2_start, ended.f2, ended.f2_end) == pytest.approx((1300, 1450, 1600), abs=45)


def test_each_landmark_has_one_track_and_one_end(speech):
    times = [mark.time for mark in landmarks(speech)]
    assert [end.landmark_time for end in events_of(speech, rtfront.VowelEnd)] == times
    points = events_of(speech, rtfront.TrackPoint)
    assert sorted({point.landmark_time for point in points}) == times
    assert all(np.diff([point.time for point in points]) > 0)


def test_flush_ends_a_vowel_that_is_still_sounding():
    [ended] = events_of(np.r_[silence(0.2), vowel(2)[:RATE]], rtfront.VowelEnd)
    assert ended.time == pytest.approx(1.2, abs=0.02)


def test_asking_for_more_does_not_change_the_landmarks(speech):
    assert events_of(speech, rtfront.Landmark, spectra=True) == landmarks(speech)


def test_a_spectrum_shows_a_tone_at_its_frequency_and_level():
    tone = 0.1 * np.sin(2 * np.pi * 500 * np.arange(RATE) / RATE)
    spectra = events_of(tone, Spectrum, spectra=True)
    assert np.diff([spectrum.time for spectrum in spectra]) == pytest.approx(0.01)
    bins = np.frombuffer(spectra[50].bins, np.uint8)
    assert (62.5 * bins.argmax(), bins.max() / 2 - 120) == pytest.approx((500, -20), abs=0.6)
    assert spectra[50].band == pytest.approx(-23, abs=0.5)
