"""Sound as devices and programs really give it."""

import numpy as np
import pytest
from scipy import signal

import rtfront
from rtfront.analysis.sound.samples import to_mono
from tests.sounds import RATE, agreement, distractor, landmarks


def pcm(speech, dtype):
    limits = np.iinfo(dtype)
    half = (float(limits.max) - float(limits.min) + 1) / 2
    return np.round(speech.astype(float) * 0.9 * half + (half if limits.min == 0 else 0)).astype(
        dtype
    )


@pytest.mark.parametrize("dtype", ["i2", ">i2", "u2", ">u2", "i4", "u4", "i8", "u8", "i1", "u1"])
def test_every_integer_type_is_pcm(speech, dtype):
    coarse = np.dtype(dtype).itemsize == 1
    samples = pcm(speech, dtype)
    np.testing.assert_allclose(to_mono(samples), 0.9 * speech, atol=0.004 if coarse else 2e-5)
    assert agreement(landmarks(samples), landmarks(speech)) >= (0.85 if coarse else 0.95)


@pytest.mark.parametrize("dtype", ["f2", "f8", ">f4", np.longdouble])
def test_every_float_type_works(speech, dtype):
    assert agreement(landmarks(speech.astype(dtype)), landmarks(speech)) >= 0.95


@pytest.mark.parametrize("dtype", ["f4", "i2"])
def test_a_block_need_not_be_aligned_in_memory(speech, dtype):
    samples = pcm(speech, dtype) if dtype == "i2" else speech
    front_end, shifted = (
        rtfront.FrontEnd(RATE),
        np.frombuffer(b"0" + samples.tobytes(), dtype, offset=1),
    )
    found = front_end.push(shifted[:999]) + front_end.push(shifted[999:])
    assert found + front_end.flush() == landmarks(samples)


def test_16_bit_blocks_give_what_floats_give(speech):
    front_end, samples = rtfront.FrontEnd(RATE), pcm(np.column_stack([speech / 9, speech]), "i2")
    found = [mark for block in np.array_split(samples, 77) for mark in front_end.push(block)]
    assert found + front_end.flush() == landmarks(samples / 32768)


def test_16_bit_values_in_a_32_bit_array_are_only_quiet(speech):
    assert agreement(landmarks(pcm(speech, "i2").astype("i4")), landmarks(speech)) >= 0.9


@pytest.mark.parametrize("gains", [(1, 1), (0, 1), (1, -1), (-1, 1), (0, 0, 0, 1), (1, -1, 1, -1)])
def test_speech_is_found_on_any_channels(speech, gains):
    found, expected = landmarks(np.outer(speech, gains)), landmarks(speech)
    assert [mark.time for mark in found] == [mark.time for mark in expected]
    assert [mark.f2 for mark in found] == pytest.approx([mark.f2 for mark in expected], abs=1)
    assert np.abs(to_mono(np.outer(speech, gains))) == pytest.approx(np.abs(speech), abs=1e-6)


def test_an_idle_channel_with_hiss_and_dc_does_no_harm(speech):
    idle = 0.2 + np.random.default_rng(0).normal(0, 1e-4, len(speech))
    assert agreement(landmarks(np.column_stack([idle, speech])), landmarks(speech)) >= 0.95


@pytest.mark.parametrize("other", ["tone", "hiss", "spaced microphone", "laryngograph"])
@pytest.mark.parametrize("order", [1, -1])
def test_what_is_on_the_other_channel_does_not_colour_the_formants(speech, other, order):
    sound = {
        "tone": 0.3 * np.sin(2 * np.pi * 1000 * np.arange(len(speech)) / RATE),
        "hiss": np.random.default_rng(0).normal(0, speech.std(), len(speech)),
        "spaced microphone": 0.9 * np.roll(speech, 16),
        "laryngograph": signal.lfilter([0.05], [1, -0.95], speech),
    }[other]
    found, expected = landmarks(np.column_stack([speech, sound][::order])), landmarks(speech)
    assert agreement(found, expected) >= 0.9
    at = {mark.time: mark for mark in expected}
    errors = [(m.f1 - at[m.time].f1, m.f2 - at[m.time].f2) for m in found if m.time in at]
    assert np.abs(errors).mean() < 10


@pytest.mark.parametrize("other", ["electroglottograph", "throat", "beeps", "knocks"])
def test_the_speech_is_followed_and_not_what_is_louder(speech, other):
    found = landmarks(np.column_stack([distractor(other, speech), speech / 8]))
    assert found == landmarks(speech / 8)


@pytest.mark.parametrize("other", ["electroglottograph", "throat", "beeps"])
def test_a_segment_is_measured_on_the_channel_that_has_the_speech(speech, other):
    stereo = np.column_stack([distractor(other, speech), speech / 8])
    segments = [stereo[round(mark.time * RATE) - 400 :][:800] for mark in landmarks(speech)]
    right = [
        rtfront.estimate_formants(both, RATE) == rtfront.estimate_formants(both[:, 1], RATE)
        for both in segments
    ]
    assert np.mean(right) >= 0.9


def test_a_copy_of_a_channel_that_goes_its_own_way_is_still_heard(speech):
    turns = np.column_stack([np.r_[speech, 0 * speech], np.r_[speech, speech]])
    assert landmarks(turns) == landmarks(turns[:, 1])


def test_speakers_who_take_turns_on_two_channels_are_both_heard(speech):
    turns = np.column_stack([np.r_[speech, 0 * speech], np.r_[0 * speech, speech / 4]])
    assert agreement(landmarks(turns), landmarks(np.r_[speech, speech / 4])) >= 0.95


def test_a_channel_can_be_picked(speech):
    both = np.column_stack([speech[::-1], speech])
    assert landmarks(both, channel=1) == landmarks(speech)


@pytest.mark.parametrize(("hertz", "height"), [(0, 0.3), (50, 0.1), (60, 0.1)])
def test_dc_and_hum_change_nothing(speech, hertz, height):
    added = height * np.cos(2 * np.pi * hertz * np.arange(len(speech)) / RATE)
    assert agreement(landmarks(speech + added), landmarks(speech)) >= 0.95


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        (np.full(100, 20000.0), "32768"),
        (np.r_[np.zeros(999), np.nan], "NaN"),
        (np.r_[np.zeros(999, "f4"), np.float32("-inf")], "infinity"),
        (np.full(100, 1e300), "infinity"),
        (np.zeros((2, 1000)), "transposed"),
        (np.zeros((100, 2)), "2 channels"),
        (np.zeros((10, 2, 2)), "shape"),
        (np.zeros((10, 0)), "shape"),
        (np.zeros(10, complex), "complex"),
        (np.zeros(10, bool), "bool"),
        (np.zeros(10, "M8[s]"), "datetime"),
        (np.full(100, 20000, "f4"), "32768"),
        ([100, -3000], "int16"),
        ([[0.1], [0.1, 0.2]], "not an array"),
        (b"\0\0\0\0", "bytes"),
        (bytearray(4), "frombuffer"),
        (memoryview(bytes(4)), "frombuffer"),
        (None, "NoneType"),
    ],
)
def test_a_bad_block_is_refused_and_the_stream_goes_on(speech, block, cause):
    front_end = rtfront.FrontEnd(RATE)
    found = front_end.push(speech[:20000])
    with pytest.raises(rtfront.Error, match=cause):
        front_end.push(block)
    assert found + front_end.push(speech[20000:]) + front_end.flush() == landmarks(speech)


@pytest.mark.parametrize(
    "settings",
    [
        *(
            {"sample_rate": rate}
            for rate in (7999, 192001, 10**400, 44100.5, "16000", None, float("nan"))
        ),
        *({"sensitivity": value} for value in (0, 1, "high", float("nan"))),
        *({"channel": value} for value in (-1, 0.5)),
        {"detector": "other"},
    ],
)
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(rtfront.InputError, match=next(iter(settings)).replace("_", " ")):
        rtfront.FrontEnd(**{"sample_rate": RATE} | settings)


def test_a_channel_that_the_sound_lacks_is_refused(speech):
    with pytest.raises(rtfront.InputError, match="channel 2"):
        landmarks(speech, channel=1)
