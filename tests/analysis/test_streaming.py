"""How sound is cut, how fast it is sampled and who else is listening change nothing."""

import dataclasses
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

import rtfront
from rtfront.analysis.formants.model import load_model
from rtfront.analysis.kinds import KINDS, VOWELS
from tests.sounds import RATE, agreement, landmarks, silence, vowel


def resampled(speech, rate):
    return signal.resample_poly(speech, rate, RATE).astype("float32")


def by_kind(events):
    """The sort is stable. Landmarks count as one kind with the tracks that they lie among."""
    topics = {record: kind.topic for kind in KINDS.values() for record in kind.records.values()}
    return sorted(events, key=lambda event: topics[type(event)].replace("vowel", "track"))


@settings(max_examples=15)
@given(
    st.sampled_from([8000, 16000, 44100]),
    st.sampled_from(["learned", "paper"]),
    st.sampled_from([1, 2]),
    st.lists(st.integers(0, 3000), min_size=1, max_size=8).filter(lambda sizes: sum(sizes) > 99),
    st.sampled_from([1, 5]),
)
def test_block_sizes_change_nothing(speech, rate, detector, channels, sizes, frames_a_batch):
    samples = resampled(speech[: 4 * RATE], rate)
    samples = np.column_stack([samples, np.roll(samples, 7) / 2][:channels])
    whole, cut = (rtfront.FrontEnd(rate, detector=detector) for _ in range(2))
    cut.frames_a_batch = frames_a_batch
    ends = np.cumsum(np.resize(sizes, len(samples)))
    blocks, kinds = np.split(samples, ends[ends < len(samples)]), whole.can_give
    events = [event for block in blocks for event in cut.push_kinds(block, kinds)]
    expected = whole.push_kinds(samples, kinds) + whole.flush_kinds(kinds)
    assert len(expected) > 50
    assert by_kind(events + cut.flush_kinds(kinds)) == by_kind(expected)


@settings(max_examples=10)
@given(st.integers(0, 159), st.sampled_from([160, 333, 100000]))
def test_each_kind_comes_in_the_order_of_time(speech, shift, size):
    front_end = rtfront.FrontEnd(RATE, sensitivity=0.99)  # many landmarks, close together
    kinds = front_end.can_give - {"tracks"} | VOWELS
    blocks = np.split(speech[shift:], range(size, len(speech), size))
    events = [event for block in blocks for event in front_end.push_kinds(block, kinds)]
    events += front_end.flush_kinds(kinds)
    for kind in kinds:
        records = tuple(KINDS[kind].records.values())
        times = [e.time if hasattr(e, "time") else e.start for e in events if type(e) in records]
        assert times == sorted(times), kind


def test_looking_ahead_changes_nothing_and_leaves_little_to_measure(speech, monkeypatch):
    expected, measured, measure = landmarks(speech), [], load_model().run
    monkeypatch.setattr(load_model(), "run", lambda *a: measured.append(a) or measure(*a))
    front_end, found, unforeseen = rtfront.FrontEnd(RATE), [], 0
    for at in range(0, len(speech), 160):
        front_end.look_ahead()
        measured.clear()
        found += front_end.push(speech[at : at + 160])
        unforeseen += len(measured)
    assert found + front_end.flush() == expected
    assert unforeseen < 0.3 * len(expected)


@pytest.mark.parametrize("rate", [16000, 44100])
def test_decided_at_is_the_very_sample_that_decides(speech, rate):
    samples = resampled(speech[: 2 * RATE], rate)
    front_end, found = rtfront.FrontEnd(rate), []
    for count in range(1, len(samples) + 1):
        found += [(count / rate, mark) for mark in front_end.push(samples[count - 1 : count])]
    assert len(found) >= 3
    assert all(mark.decided_at == pushed for pushed, mark in found)
    assert [mark for _, mark in found] + front_end.flush() == landmarks(samples, rate)


@given(st.integers(100, 5000), st.integers(0, 2**31))
@settings(max_examples=8)
def test_two_front_ends_share_no_state(speech, size, seed):
    noise = np.random.default_rng(seed).normal(0, 0.003, len(speech))
    other = speech[::-1] + noise
    first, second = rtfront.FrontEnd(RATE), rtfront.FrontEnd(RATE)
    found = [], []
    for at in range(0, len(speech), size):
        found[0].extend(first.push(speech[at : at + size]))
        found[1].extend(second.push(other[at : at + size]))
    assert found[0] + first.flush() == landmarks(speech)
    assert found[1] + second.flush() == landmarks(other)


def test_threads_give_what_one_thread_gives(speech):
    sounds = [np.tile(speech[start:], 3) for start in range(0, 8000, 1000)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(landmarks, sounds)) == [landmarks(sound) for sound in sounds]


def test_two_threads_on_one_front_end_get_an_error_and_no_crash(speech):
    front_end, long = rtfront.FrontEnd(RATE), np.r_[speech, silence(300)]
    with pytest.raises(rtfront.Error, match="two threads"), ThreadPoolExecutor(2) as pool:
        list(pool.map(front_end.push, [long] * 40))


@pytest.mark.parametrize("rate", [22050, 44100, 48000, 192000])
def test_other_rates_give_the_same_landmarks(speech, rate):
    assert agreement(landmarks(resampled(speech, rate), rate), landmarks(speech)) >= 0.95


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 48000])
def test_resampling_costs_no_extra_10_ms_block(speech, rate):
    def blocks_waited(found):
        return min(np.ceil(100 * m.decided_at - 1e-6) - round(100 * m.time) for m in found)

    assert blocks_waited(landmarks(resampled(speech, rate), rate)) == blocks_waited(
        landmarks(speech)
    )


def test_telephone_speech_has_landmarks_and_no_formant_above_its_band(speech):
    found = landmarks(resampled(speech, 8000), 8000)
    assert agreement(found, landmarks(speech), 0.03) >= 0.8
    assert all(mark.f4 is None or mark.f4 < 4000 for mark in found)


def test_a_landmark_is_an_ordered_immutable_record(speech):
    found = landmarks(speech)
    assert [mark.time for mark in found] == sorted({mark.time for mark in found})
    for mark in found:
        assert mark.onset <= mark.time < mark.decided_at <= mark.time + 0.09
        assert 0.5 <= mark.confidence <= 1
        assert mark.f1 < mark.f2 < mark.f3
    with pytest.raises(dataclasses.FrozenInstanceError):
        found[0].f1 = 0


def test_flush_gives_the_vowel_that_the_sound_ends_in():
    front_end = rtfront.FrontEnd(RATE)
    assert front_end.push(np.r_[silence(0.3), vowel(0.3)[:1100]]) == []
    [mark] = front_end.flush()
    assert 0.3 < mark.time < mark.decided_at == front_end.seconds
    assert mark.f1 == pytest.approx(700, rel=0.08)
    assert front_end.flush() == []


def test_times_stay_true_across_lost_sound(speech):
    front_end = rtfront.FrontEnd(RATE)
    front_end.push(speech[:RATE])
    with pytest.raises(rtfront.InputError, match="flush"):
        front_end.skip(9 * RATE)
    front_end.flush()
    front_end.skip(9 * RATE)
    later = front_end.push(speech) + front_end.flush()
    expected = landmarks(speech)
    assert [m.time for m in later] == pytest.approx([m.time + 10 for m in expected])
    assert [m.decided_at for m in later] == pytest.approx([m.decided_at + 10 for m in expected])
