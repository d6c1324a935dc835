import dataclasses
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

import rtfront
from tests.sounds import RATE, known_miss, landmarks, murmur, silence, vowel


def events(samples, rate=RATE, cuts=()):
    front_end, found = rtfront.FrontEnd(rate), []
    for block in np.split(samples, cuts):
        found += front_end.push_events(block, tracks=False, consonants=True)
    return found + front_end.flush_events(tracks=False, consonants=True)


def consonants(*args, **kwargs):
    return [event for event in events(*args, **kwargs) if isinstance(event, rtfront.Consonant)]


def hiss(seconds, low, high):
    noise = np.random.default_rng(0).standard_normal(int(seconds * RATE))
    noise = signal.sosfilt(signal.butter(4, [low, high], "bandpass", fs=RATE, output="sos"), noise)
    return 0.04 * noise / noise.std()


def between_vowels(*middle):
    sound = np.concatenate([silence(0.3), vowel(0.2), *middle, vowel(0.2), silence(0.3)])
    return sound + np.random.default_rng(1).normal(0, 1e-4, len(sound))


def of_kind(found, kind, time):
    [one] = [one for one in found if one.kind == kind and abs(one.time - time) < 0.03]
    return one


def test_a_fricative_has_its_two_landmarks_and_its_features():
    found = consonants(between_vowels(hiss(0.14, 4200, 7600)))
    closure, release = of_kind(found, "Fc", 0.5), of_kind(found, "Fr", 0.64)
    assert release.closure_time == closure.time
    assert closure.closure_time is None
    assert release.strident > 0.8 > 0.5 > release.labial


def test_a_high_hiss_is_anterior_and_a_lower_one_is_not():
    s, esh = (consonants(between_vowels(hiss(0.14, low, 7600))) for low in (4600, 2000))
    assert of_kind(s, "Fr", 0.64).anterior > 0.5 > of_kind(esh, "Fr", 0.64).anterior


def test_a_stop_has_its_closure_and_its_burst(speech):
    bursts = [one for one in consonants(speech) if one.kind == "Sr" and one.closure_time]
    assert len(bursts) >= 8
    assert 0.03 < np.median([one.time - one.closure_time for one in bursts]) < 0.1
    # "Took the blue boat" has lips and tongue tip, among others.
    assert {np.argmax([one.labial, one.coronal, one.dorsal]) for one in bursts} >= {0, 1}


def test_a_rhotic_glide_has_a_low_f3_and_a_lateral_one_has_not(speech):
    track = rtfront.track(speech, RATE)

    def f3(feature):
        times = [g.time for g in consonants(speech) if g.kind == "G" and getattr(g, feature) > 0.5]
        return np.nanmedian(np.interp(times, track["time"], track["f3"]))

    assert f3("rhotic") < 2400 < f3("lateral")


@pytest.mark.parametrize("f0", [100, known_miss(120), 200])
def test_a_hum_that_opens_into_a_vowel_is_a_voiced_release(f0):
    sound = np.r_[silence(0.3), murmur(0.22, f0)[:-320], vowel(0.22, f0=f0)[320:], silence(0.3)]
    [release] = [one for one in consonants(sound) if abs(one.time - 0.5) < 0.03]
    assert release.kind in ("Nr", "Sr")  # it could be [m] or [b]
    assert release.voiced > 0.9


def test_landmarks_come_in_order_and_soon(speech):
    found = consonants(speech)
    assert {one.kind for one in found} == {"Sc", "Sr", "Fc", "Fr", "Nc", "Nr", "G"}
    assert all(a.time <= b.time and a.decided_at <= b.decided_at for a, b in pairwise(found))
    assert all(0 <= one.decided_at - one.time <= 0.09 for one in found)
    assert all(0 <= p <= 1 for one in found for p in dataclasses.astuple(one)[3:11])


def test_a_release_names_its_closure_with_no_vowel_between(speech):
    found, vowels = consonants(speech), [mark.time for mark in landmarks(speech)]
    paired = [one for one in found if one.closure_time is not None]
    assert len(paired) > 0.6 * sum(one.kind.endswith("r") for one in found)
    closures = [(one.kind[0], one.closure_time) for one in paired]
    assert len(set(closures)) == len(closures)
    assert set(closures) <= {(one.kind[0], one.time) for one in found if one.kind.endswith("c")}
    assert not [t for t in vowels for one in paired if one.closure_time < t < one.time]


@settings(max_examples=10)
@given(st.sampled_from([16000, 44100]), st.lists(st.integers(0, 60000), max_size=30).map(sorted))
def test_block_sizes_change_nothing(speech, rate, cuts):
    sound = signal.resample_poly(speech[: 2 * RATE], rate, RATE).astype("f4")
    assert consonants(sound, rate, cuts) == consonants(sound, rate)


def test_vowels_are_the_same_with_consonants_and_without(speech):
    assert [one for one in events(speech) if isinstance(one, rtfront.Landmark)] == landmarks(speech)


def test_consonants_may_be_asked_for_in_the_middle_of_a_stream(speech):
    front_end = rtfront.FrontEnd(RATE)
    front_end.push(speech[: 3 * RATE])
    late = front_end.push_events(speech[3 * RATE :], tracks=False, consonants=True)
    found = {(one.kind, round(one.time, 2)) for one in late if isinstance(one, rtfront.Consonant)}
    expected = {(one.kind, round(one.time, 2)) for one in consonants(speech) if one.time > 2.94}
    assert len(found & expected) > 0.9 * len(found | expected)


@pytest.mark.parametrize("level", [0, 0.1])
def test_silence_and_steady_noise_have_none(level):
    assert consonants(np.random.default_rng(0).normal(0, level, 5 * RATE)) == []


def test_the_papers_detector_says_that_it_has_none(speech):
    with pytest.raises(rtfront.InputError, match="only vowels"):
        rtfront.analyze(speech, RATE, consonants=True, detector="paper")


def test_a_refused_request_leaves_the_stream_as_it_was(speech):
    front_end = rtfront.FrontEnd(RATE, detector="paper")
    found = front_end.push(speech[:RATE])
    with pytest.raises(rtfront.InputError, match="only vowels"):
        front_end.push_events(speech, consonants=True)
    with pytest.raises(rtfront.InputError, match="only vowels"):
        front_end.flush_events(consonants=True)
    found += front_end.push(speech[RATE:]) + front_end.flush()
    assert found == landmarks(speech, detector="paper")
