"""The live string of phones."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import signal

import rtfront
from benchmarks import phones as benchmark
from tests.sounds import RATE, silence, vowel


def only_phones(events):
    return [event for event in events if isinstance(event, rtfront.Phone)]


def phones(samples, rate=RATE):
    return only_phones(rtfront.analyze(samples, rate, phones=True))


def test_phones_come_in_order_and_promptly(speech):
    found = phones(speech)
    assert len(found) > 60
    assert all(a.start < a.end <= b.start for a, b in pairwise(found))
    assert all(0 <= phone.confidence <= 1 for phone in found)
    assert np.percentile([phone.decided_at - phone.end for phone in found], 95) <= 0.2


@pytest.mark.parametrize("size", [97, 160, 5000])
def test_block_sizes_change_nothing(speech, size):
    front_end, sound = rtfront.FrontEnd(RATE), speech[: 3 * RATE + 33]
    blocks = np.split(sound, range(size, len(sound), size))
    events = [event for block in blocks for event in front_end.push_events(block, phones=True)]
    assert only_phones(events + front_end.flush_events(phones=True)) == phones(sound)


def test_stops_and_fricatives_are_measured_as_in_a_file(speech):
    found = phones(speech)
    stops = [phone for phone in found if phone.ipa in ("p", "t", "k", "b", "d", "ɡ")]
    assert sum(stop.vot is not None for stop in stops) >= len(stops) / 2 > 3
    for phone in found:
        stop, moments = rtfront.Stop(), None
        if phone in stops:
            stop = rtfront.estimate_stop(speech, RATE, phone.start, phone.end)
            moments = stop.release and rtfront.burst_moments(speech, RATE, stop.release)
        elif phone.ipa in ("f", "v", "s", "z", "ʃ"):
            moments = rtfront.fricative_moments(speech, RATE, phone.start, phone.end)
        elif phone.ipa not in ("m", "n", "l", "ɑ", "i"):
            continue
        assert (phone.release, phone.vot) == pytest.approx((stop.release, stop.vot), abs=0.002)
        assert phone.centre_of_gravity == (moments and moments.centre_of_gravity)


def test_the_rate_and_the_gain_change_little(speech):
    other = phones(signal.resample_poly(speech, 3, 1).astype("f4") / 30, 3 * RATE)
    wanted = [phone.arpabet for phone in phones(speech)]
    assert benchmark.edits(wanted, [phone.arpabet for phone in other])[0] <= 0.1 * len(wanted)


def test_they_may_be_asked_for_in_the_middle_of_a_stream(speech):
    front_end = rtfront.FrontEnd(RATE)
    front_end.push(speech[: 2 * RATE + 170])
    events = front_end.push_events(speech[2 * RATE + 170 :], phones=True)
    late = {(p.ipa, p.start) for p in only_phones(events) if p.start > 2.5}
    assert len(late & {(p.ipa, p.start) for p in phones(speech)}) >= 0.85 * len(late) > 30


def test_a_phone_that_the_sound_cuts_off_ends_with_it():
    sound = np.r_[silence(0.3), vowel(3)[: int(2.503 * RATE)]]
    last = phones(sound)[-1]
    assert last.end == pytest.approx(len(sound) / RATE, abs=0.05)
    assert last.end <= len(sound) / RATE


@pytest.mark.parametrize("level", [0, 0.1])
def test_silence_and_hiss_have_none(level):
    assert phones(np.random.default_rng(0).normal(0, level, 3 * RATE)) == []


@pytest.mark.parametrize("count", [1, 160, 320, 480, 800])
def test_an_instant_of_silence_has_none(count):
    assert phones(np.zeros(count)) == []


def test_the_papers_detector_has_none(speech):
    with pytest.raises(rtfront.InputError, match="phones"):
        rtfront.analyze(speech, RATE, phones=True, detector="paper")


def test_the_phone_error_on_real_speech(data):
    error, _, delay = benchmark.score(benchmark.english())
    assert error <= 30
    assert delay <= 200
