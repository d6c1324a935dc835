import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from rtfront._kernels.stream import FRAME_LEAD, Stream
from rtfront.analysis.landmarks.detectors import shipped
from rtfront.analysis.sound.resampling import RATE, filter_phases, to_working_rate

RATES = [8000, 11025, 22050, 44100, 44101, 48000, 96000, 192000]


def tone(hertz, rate, seconds=0.25):
    return np.sin(2 * np.pi * hertz * np.arange(int(rate * seconds)) / rate).astype("float32")


@pytest.mark.parametrize("rate", RATES)
def test_a_tone_keeps_its_level_and_its_time(rate):
    hertz = 0.4 * min(rate, RATE)
    found = to_working_rate(tone(hertz, rate), rate)
    np.testing.assert_allclose(found[50:3900], tone(hertz, RATE)[50:3900], atol=3e-3)


@pytest.mark.parametrize("rate", [22050, 48000, 192000])
def test_sound_above_the_band_does_not_alias(rate):
    assert np.abs(to_working_rate(tone(9500, rate), rate)[50:-50]).max() < 1e-3


def test_it_agrees_with_scipy_on_speech(speech):
    band_limited = signal.sosfilt(signal.butter(12, 5500, fs=RATE, output="sos"), speech)
    fast = signal.resample_poly(band_limited, 441, 160).astype("float32")
    found = to_working_rate(fast, 44100)
    np.testing.assert_allclose(found, signal.resample_poly(fast, 160, 441)[: len(found)], atol=2e-3)


@given(st.integers(8000, 192000), st.integers(0, 2**31))
def test_a_stream_resamples_as_a_segment_does(rate, seed):
    samples = np.random.default_rng(seed).uniform(-1, 1, rate // 10 + 3).astype("float32")
    stream = Stream(rate, 1, filter_phases(rate), shipped("paper"), 2, 1)
    stream.feed(samples[:, None], 0, len(samples))
    streamed = stream.sound_around([0], 160 * stream.frame_count - FRAME_LEAD)[0]
    assert stream.frame_count == 10
    np.testing.assert_allclose(streamed, to_working_rate(samples, rate)[: len(streamed)], atol=1e-5)
