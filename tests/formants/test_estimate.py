import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

import rtfront
from benchmarks.formants import peers, tokens
from benchmarks.formants.scores import fields, mean_error, within
from models.acoustics import mix, telephone
from rtfront import estimate_formants
from rtfront.analysis.formants.estimate import estimate_many
from tests.sounds import RATE, silence, vowel

AH, EE = (700, 1200, 2600, 3500), (300, 2250, 3000, 3700)
SPACE = {
    "open": AH,
    "front": EE,
    "front rounded": (300, 1750, 2150, 3300),
    "back unrounded": (340, 1300, 2350, 3400),
    "back rounded": (400, 760, 2500, 3350),
    "r-coloured": (470, 1300, 1620, 3250),
    "a child's": (1050, 1900, 3500, 4800),
}


def hertz(found):
    return found.f1, found.f2, found.f3, found.f4


def middle(formants, seconds=0.06, f0=120):
    return vowel(seconds + 0.1, formants, f0)[800:][: round(seconds * RATE)]


@pytest.mark.parametrize("formants", SPACE.values(), ids=SPACE)
@pytest.mark.parametrize("seconds", [0.02, 0.06, 0.3])
@pytest.mark.parametrize("f0", [110, 220])
def test_known_vowels(formants, seconds, f0):
    found = estimate_formants(middle(formants, seconds, f0), RATE)
    assert hertz(found)[1:] == pytest.approx(formants[1:], rel=0.03)
    # Below the second harmonic F1 is hard to place, and then its uncertainty must say so.
    doubt = 2 * found.f1_uncertainty if formants[0] < 2 * f0 else 0
    assert found.f1 == pytest.approx(formants[0], abs=max(0.05 * formants[0], doubt))
    assert found.f0 == pytest.approx(f0, rel=0.02)


@pytest.mark.parametrize("f0", [200, 250])
@pytest.mark.parametrize("harmonics", [(3.5, 6.5, 12.5), (2.5, 7.5, 11.5), (1.6, 10.5, 13.5)])
def test_a_formant_between_two_harmonics_is_drawn_to_neither(f0, harmonics):
    truth = [f0 * number for number in harmonics]
    found = estimate_formants(vowel(0.2, (*truth, truth[2] + 900), f0)[1000:1800], RATE)
    assert [found.f1, found.f2, found.f3] == pytest.approx(truth, abs=f0 / 8)


def test_bandwidths_and_level():
    sound = middle(AH)
    found = estimate_formants(sound, RATE)
    assert (found.b1, found.b2, found.b3) == pytest.approx((70, 90, 130), rel=0.3)
    assert found.level == pytest.approx(20 * np.log10(sound.std()), abs=0.06)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("length", [800, 2400])
def test_slopes(sign, length):
    sound = vowel(0.3, [(400, 1900, 2600, 3500), (700, 1300, 2600, 3500)][::sign])
    # One slope is noisy, since it depends on where the pulses fall in the window.
    starts = np.linspace(400, 4400 - length, 20, dtype=int)
    found = estimate_many((sound[start : start + length] for start in starts), RATE)
    slopes = fields(found, "f{}_slope")
    assert (sign * slopes[:, :2] * [1, -1] > 0).all()
    assert sign * slopes.mean(axis=0) == pytest.approx([1000, -2000, 0], abs=450)


@pytest.mark.parametrize("f0", [70, 500])
@pytest.mark.parametrize("seconds", [0.03, 0.06, 0.08, 0.5])
def test_f0_at_both_ends_of_its_range(f0, seconds):
    assert estimate_formants(middle(AH, seconds, f0), RATE).f0 == pytest.approx(f0, rel=0.02)


@pytest.mark.parametrize("rate", [11025, 22050, 44100, 48000, 192000])
def test_any_rate_gives_the_same_formants(rate):
    sound = signal.resample_poly(middle(AH, 0.1), rate, RATE)
    assert hertz(estimate_formants(sound, rate)) == pytest.approx(AH, rel=0.03)
    assert estimate_formants(sound[rate // 50 :][: rate // 50], rate).f1 == pytest.approx(
        700, rel=0.05
    )


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
def test_a_formant_above_the_telephone_band_is_none(rate):
    sound = telephone(vowel(0.3, (800, 1400, 2850, 4150), 210))
    found = estimate_formants(signal.resample_poly(sound, rate, 8000)[rate // 10 : rate // 6], rate)
    assert hertz(found)[:3] == pytest.approx((800, 1400, 2850), rel=0.05)
    assert found.f4 is found.b4 is found.f4_uncertainty is None


def test_offset_hum_integers_and_a_dead_channel_change_little():
    sound = middle(AH)
    hum = 0.2 + 0.05 * np.sin(2 * np.pi * 50 * np.arange(len(sound)) / RATE)
    pcm = np.column_stack([0 * sound, 32767 * (sound + hum)]).astype("int16")
    found = estimate_formants(pcm, RATE)
    assert (found.f0, *hertz(found)) == pytest.approx((120, *AH), rel=0.03)


def test_a_long_segment_is_measured_from_end_to_end():
    found = estimate_formants(vowel(2, [AH, (400, 2000, 2800, 3500)]), RATE)
    assert hertz(found) == pytest.approx((550, 1600, 2700, 3500), rel=0.02)


def test_quiet_around_a_vowel_is_left_out():
    sound = np.concatenate([silence(0.5), vowel(0.15, EE), silence(0.5)])
    for padded in (sound, mix(sound, np.random.default_rng(0).normal(size=len(sound)), 35)):
        found = estimate_formants(padded, RATE)
        assert (found.f0, *hertz(found)) == pytest.approx((120, *EE), rel=0.04)


def test_a_long_segment_needs_less_memory_than_its_samples():
    sound = np.tile(middle(AH, 1), 60)
    estimate_formants(sound[:999], RATE)
    tracemalloc.start()
    estimate_formants(sound, RATE)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < sound.nbytes


@pytest.mark.parametrize("length", [960, 4000])
def test_noise_has_no_f0_and_doubtful_formants(length):
    found = estimate_formants(np.random.default_rng(0).normal(0, 0.1, length), RATE)
    assert found.f0 is None
    assert found.f2_uncertainty > 10 * estimate_formants(middle(AH), RATE).f2_uncertainty


@pytest.mark.parametrize(
    ("samples", "rate", "message"),
    [
        ([], RATE, "too short"),
        (middle(AH)[:300], RATE, "18.8 ms.*too short"),
        (middle(AH)[:800], 48000, "too short"),
        (silence(0.05), RATE, "silent"),
        (silence(1), RATE, "silent"),
        (silence(0.05) + 0.1, RATE, "constant"),
        (silence(1) + 0.1, 44100, "constant"),
        (np.full(999, 128, "uint8"), 8000, "silent"),
        (np.r_[middle(AH), np.nan], RATE, "NaN"),
        (np.r_[middle(AH), np.inf], RATE, "infinity"),
        (np.sin(np.arange(320) / 6), RATE, "pure tone"),
        ((9000 * np.sin(np.arange(44100) / 40)).astype("int16"), 44100, "pure tone"),
        (0.2 + 0.1 * np.sin(np.arange(999) * 2.1), 8000, "pure tone"),
        (middle(AH), 0, "sample rate"),
    ],
)
def test_what_cannot_be_measured_is_an_error(samples, rate, message):
    with pytest.raises(rtfront.InputError, match=message):
        estimate_formants(samples, rate)


@given(
    st.lists(st.tuples(st.integers(0, 60000), st.integers(0, 3000) | st.just(30000)), max_size=30),
    st.sampled_from([8000, RATE, 22050]),
)
def test_many_at_once_equal_one_at_a_time(speech, spans, rate):
    segments = [speech[start : start + length] for start, length in spans] + [silence(0.2)]
    for segment, found in zip(segments, estimate_many(iter(segments), rate), strict=True):
        try:
            assert estimate_formants(segment, rate) == found
        except rtfront.InputError as error:
            assert str(error) == str(found)


def test_the_whole_vowel_space_is_measured():
    _, vowels = next(tokens.steady(seed=5))
    truth = np.array([token.truth for token in vowels])
    found = fields(estimate_many((token.samples() for token in vowels), RATE), "f{}")
    assert within(found, truth, 0.08 * truth).min() >= 95


# The uncertainty is scaled on clean words. In noise, F1's is too large, which is the safer side.
@pytest.mark.parametrize(("snr_db", "goal", "most_held"), [(None, 0.55, 77), (10, 0.5, 85)])
def test_real_vowels_beat_praat_and_know_their_error(data, snr_db, goal, most_held):
    words = tokens.words("test")
    words = tokens.in_noise(words, "test", snr_db) if snr_db else words
    found = estimate_many((word.samples() for word in words), RATE)
    ours, truth = fields(found, "f{}"), np.array([word.truth for word in words])
    ratios = mean_error(ours, truth) / mean_error(np.array(list(map(peers.praat, words))), truth)
    assert ratios.max() < 1 and ratios.mean() <= goal
    held = within(ours, truth, fields(found, "f{}_uncertainty"))
    assert held.min() >= 57 and held.max() <= most_held


def test_real_f0_agrees_with_praat(data):
    words = tokens.words("test")
    found = estimate_many((word.samples() for word in words), RATE)
    f0 = np.array(list(map(peers.praat_f0, words)))
    assert within(np.array([f.f0 for f in found], float), f0, 0.05 * f0) >= 95
