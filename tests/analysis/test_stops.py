"""`estimate_stop`, and the moments of bursts and fricatives."""

from dataclasses import astuple

import numpy as np
import parselmouth
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

import rtfront
from tests.sounds import RATE, murmur, vowel

RELEASE = 0.4


def hiss(seconds, low, high, seed=0):
    noise = np.random.default_rng(seed).normal(size=round(seconds * RATE))
    noise = signal.sosfilt(signal.butter(2, [low, high], "band", fs=RATE, output="sos"), noise)
    return noise / noise.std()


def add(sound, time, piece):
    sound[round(time * RATE) :][: len(piece)] += piece


def syllable(lag, lead=0, closure=None, f0=120, after=(700, 1200, 2600, 3500)):
    sound = 1e-4 * hiss(0.9, 100, 7000, seed=1)
    add(sound, RELEASE, 0.04 * hiss(0.01, 1000, 6000) * np.exp(-np.arange(160) / 50))
    add(sound, RELEASE, 0.005 * hiss(lag, 900, 4000))
    if after:
        add(sound, RELEASE + lag, vowel(0.3, after, f0)[240:])
    if lead:
        add(sound, RELEASE - lead, 0.3 * murmur(lead + 0.04, f0)[320:-320])
    if closure:
        add(sound, RELEASE - closure - 0.185, vowel(0.2, f0=f0)[:-240])
    return sound


@pytest.mark.parametrize("f0", [85, 130, 220, 330])
@pytest.mark.parametrize("lag", [0.012, 0.035, 0.09])
def test_a_lag_is_timed(lag, f0):
    stop = rtfront.estimate_stop(syllable(lag, f0=f0), RATE, 0.35, RELEASE + lag + 0.01)
    assert stop.release == pytest.approx(RELEASE, abs=0.002)
    assert lag - 0.003 <= stop.lag <= lag + 1 / f0  # the first pulse comes within a period
    assert (stop.lead, stop.vot, stop.closure) == (0, stop.lag, None)


@pytest.mark.parametrize("f0", [100, 220])
@pytest.mark.parametrize("lead", [0.05, 0.14])
def test_prevoicing_is_negative_even_where_it_starts_before_the_stretch(lead, f0):
    stop = rtfront.estimate_stop(syllable(0.01, lead, f0=f0), RATE, 0.37, 0.42)
    assert stop.lead == pytest.approx(lead, abs=0.008)
    assert stop.vot == -stop.lead
    assert stop.lag == pytest.approx(0.012, abs=0.008)


@pytest.mark.parametrize("lead", [0, 0.07])
def test_a_closure_between_vowels_has_a_length_and_bounds_the_lead(lead):
    stop = rtfront.estimate_stop(syllable(0.012, lead, closure=0.07), RATE, 0.32, 0.42)
    assert (stop.closure, stop.lead) == pytest.approx((0.07, lead), abs=0.008)


def test_a_short_voiced_closure_has_a_lead():
    stop = rtfront.estimate_stop(syllable(0.01, 0.026, closure=0.026), RATE, 0.37, 0.42)
    assert stop.lead == pytest.approx(0.026, abs=0.008)


def test_a_nasal_that_runs_into_the_closure_leaves_a_lead_from_the_given_start():
    sound = syllable(0.01)
    add(sound, 0.02, murmur(0.4)[:-320])
    stop = rtfront.estimate_stop(sound, RATE, 0.34, 0.42)
    assert (stop.vot, stop.closure) == (pytest.approx(-0.06, abs=0.003), None)


def test_a_vowel_that_fades_into_the_closure_is_no_part_of_the_lead():
    sound = syllable(0.01, 0.2)
    add(sound, 0.2, vowel(0.2) * np.logspace(0, -1.5, 3200))
    assert rtfront.estimate_stop(sound, RATE, 0.34, 0.42).lead == pytest.approx(0.06, abs=0.015)


@pytest.mark.parametrize("hertz", [100, 120])
def test_hum_in_a_closure_between_vowels_is_no_lead(hertz):
    sound = syllable(0.015, closure=0.08, f0=110)
    sound += 0.005 * np.sin(2 * np.pi * hertz * np.arange(len(sound)) / RATE)
    stop = rtfront.estimate_stop(sound, RATE, 0.32, 0.42)
    assert (stop.lead, stop.closure) == (0, pytest.approx(0.08, abs=0.008))


def test_a_breathy_murmur_before_the_vowel_is_part_of_the_lag():
    sound = syllable(0.08, f0=200)
    add(sound, RELEASE + 0.01, 0.02 * hiss(0.07, 1500, 4000, seed=2))
    add(sound, RELEASE + 0.05, np.linspace(0, 0.05, 480) * np.sin(np.arange(480) * np.pi / 40))
    assert rtfront.estimate_stop(sound, RATE, 0.35, 0.47).lag == pytest.approx(0.08, abs=0.005)


def test_an_end_far_into_the_vowel_does_not_draw_the_onset_there():
    stop = rtfront.estimate_stop(syllable(0.02), RATE, 0.35, 0.48)
    assert stop.lag == pytest.approx(0.022, abs=0.005)


def test_the_voice_of_a_devoiced_liquid_starts_after_the_stretch():
    sound = syllable(0.09, after=(330, 1050, 1500, 3300))
    assert rtfront.estimate_stop(sound, RATE, 0.35, 0.43).lag == pytest.approx(0.093, abs=0.006)


@pytest.mark.parametrize("nuisance", ["hum", "click", "puff"])
def test_what_is_not_the_stop_changes_nothing(nuisance):
    sound, time = syllable(0.06, f0=200), np.arange(14400) / RATE
    if nuisance == "hum":
        sound += 0.004 * np.sin(2 * np.pi * 150 * time)
    elif nuisance == "click":
        add(sound, 0.36, 0.003 * hiss(0.001, 1000, 5000))
    else:
        add(sound, RELEASE, 0.05 * hiss(0.08, 20, 70) * np.hanning(1280))
    stop = rtfront.estimate_stop(sound, RATE, 0.34, 0.47)
    assert (stop.release, stop.vot) == pytest.approx((RELEASE, 0.062), abs=0.005)


def test_what_cannot_be_told_is_none():
    final = rtfront.estimate_stop(syllable(0.05, after=None), RATE, 0.35, 0.45)
    assert final == rtfront.Stop(release=pytest.approx(RELEASE, abs=0.002))
    for sound in np.zeros(RATE), np.ones(RATE), vowel(1):
        assert rtfront.estimate_stop(sound, RATE, 0.35, 0.45) == rtfront.Stop()


@pytest.mark.parametrize("rate", [8000, 22050, 48000])
def test_the_rate_the_gain_and_the_format_hardly_matter(rate):
    sound = syllable(0.05, closure=0.08)
    other = signal.resample_poly(sound, rate, RATE)[:, None] * [0, 9000] + 500
    found = rtfront.estimate_stop(other.astype("int16"), rate, 0.33, 0.46)
    usual = rtfront.estimate_stop(sound, RATE, 0.33, 0.46)
    assert astuple(found) == pytest.approx(astuple(usual), abs=0.003)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 7500), st.integers(1, 6000), st.floats(0, 0.99), st.floats(1e-4, 1))
def test_any_cut_of_a_sound_gives_times_that_lie_in_it(first, length, share, span):
    sound, seconds = _WHOLE[first:][:length], length / RATE
    stop = rtfront.estimate_stop(sound, RATE, share * seconds, share * seconds + span)
    if stop.release is not None:
        assert min(stop.lag or 0, stop.lead or 0, stop.closure or 0) >= 0
        assert max(stop.lead or 0, stop.closure or 0) <= stop.release + 1e-9
        assert stop.release + (stop.lag or 0) <= seconds


_WHOLE = syllable(0.02, 0.06, closure=0.06)


@pytest.mark.parametrize("measure", [rtfront.estimate_stop, rtfront.fricative_moments])
@pytest.mark.parametrize(
    ("samples", "start", "end", "cause"),
    [
        (_WHOLE, 0.5, 0.4, "start first"),
        (_WHOLE, None, 0.4, "two times"),
        (_WHOLE, 0.3, np.nan, "two times"),
        (_WHOLE, 5600, 7200, "outside the sound"),
        (_WHOLE[:0], 0, 0.1, "outside the sound"),
        (np.stack([_WHOLE, _WHOLE]), 0.3, 0.4, "transposed"),
        (_WHOLE * np.nan, 0.3, 0.4, "NaN"),
    ],
)
def test_a_mistake_is_named(measure, samples, start, end, cause):
    with pytest.raises(rtfront.InputError, match=cause):
        measure(samples, RATE, start, end)


def praats_moments(sound, rate, start, end):
    part = parselmouth.Sound(sound, rate).extract_part(start, end, parselmouth.WindowShape.HAMMING)
    spectrum = part.to_spectrum()
    names = ("centre_of_gravity", "standard_deviation", "skewness", "kurtosis")
    return [getattr(spectrum, f"get_{name}")(2) for name in names]


@pytest.mark.parametrize("rate", [16000, 44100])
def test_moments_are_praats(rate):
    sound = syllable(0.05)
    add(sound, 0.1, 0.03 * hiss(0.12, 3000, 5500))
    sound = signal.resample_poly(sound, rate, RATE)
    for found, span in (
        (rtfront.fricative_moments(sound + 0.1, rate, 0.1, 0.22), (0.1, 0.22)),
        (rtfront.burst_moments(sound, rate, RELEASE), (0.39, 0.41)),
    ):
        assert astuple(found) == pytest.approx(praats_moments(sound, rate, *span), 0.01, 0.02)


def test_silence_and_a_moment_have_no_moments():
    assert rtfront.fricative_moments(np.zeros(RATE), RATE, 0.1, 0.2) is None
    assert rtfront.fricative_moments(_WHOLE, RATE, 0.5, 0.502) is None
