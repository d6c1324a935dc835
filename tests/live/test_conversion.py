import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtfront.edges.audio.conversion import Conversion, Format

RATES = st.sampled_from([8000, 16000, 22050, 44100, 48000, 96000])


def tone(hertz, rate, frames):
    return np.sin(2 * np.pi * hertz / rate * np.arange(frames))[:, None].astype(np.float32)


@given(RATES, RATES, st.lists(st.integers(0, 2000), max_size=5))
def test_a_tone_keeps_its_pitch_and_its_time_however_it_is_cut(given, wanted, cuts):
    conversion = Conversion(Format(given, 1), Format(wanted, 2))
    blocks = np.split(tone(1234, given, given // 4), sorted(cuts))
    made = np.concatenate([conversion.convert(block) for block in blocks])
    assert made.dtype == np.float32
    assert len(made) / wanted == pytest.approx(0.25, abs=0.003)
    assert np.abs(made - tone(1234, wanted, len(made)))[wanted // 100 :].max() < 0.002


def test_what_the_lower_rate_can_not_hold_is_removed():
    made = Conversion(Format(48000, 1), Format(16000, 1)).convert(tone(11000, 48000, 4800))
    assert np.abs(made[160:]).max() < 0.002


def test_extra_channels_are_mixed_in_unless_one_was_chosen():
    formats, samples = (Format(8000, 3), Format(8000, 2)), np.float32([[1, 2, 5]])
    assert Conversion(*formats).convert(samples).tolist() == [[3, 2]]
    assert Conversion(*formats, keep_apart=True).convert(samples).tolist() == [[1, 2]]
