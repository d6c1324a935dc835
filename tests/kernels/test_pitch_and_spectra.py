"""The compiled spectra and pitch network against NumPy."""

import numpy as np
import pytest

from rtfront._kernels.pitch import SAMPLES_AHEAD, stream_cues, window_cues
from rtfront._kernels.spectra import COLUMN_SAMPLES, columns
from rtfront.analysis.formants.pitch import OF_FEATURES, pitch_finder
from tests.sounds import RATE, silence, vowel


def test_a_column_is_the_mean_power_of_five_short_windows(speech):
    sounds = speech[: 100 * COLUMN_SAMPLES].reshape(100, -1) + np.float32(0.1)
    window = np.hanning(112)
    pieces = (sounds - sounds.mean(1, keepdims=True))[
        :, np.add.outer(range(0, 161, 40), range(112))
    ]
    power = np.mean(np.abs(np.fft.rfft(pieces * window, 256) * 2 / window.sum()) ** 2, axis=1)
    found = np.array([list(column) for column in columns(sounds)])
    assert found == pytest.approx(2 * (10 * np.log10(power + 1e-12) + 120), abs=0.7)


def test_the_kernel_runs_the_network_that_was_trained(speech):
    windows = speech[:80000].reshape(-1, 800)
    cues, layers = window_cues(windows), np.load(OF_FEATURES)
    periods, x = cues[:, 0], cues[:, 1:].transpose(0, 2, 1)
    for name in ("first", "second", "last"):
        scores = x @ layers[name][:, :-1].T + layers[name][:, -1]
        x = np.maximum(scores, 0)
    odds = np.exp(scores[..., 0].astype(float)) * (periods > 0)
    hertz, probability, _ = pitch_finder().find(windows).T
    assert probability == pytest.approx(odds.max(1) / (1 + odds.sum(1)), abs=1e-4)
    sure = probability > 0.5
    assert hertz[sure] == pytest.approx(8000 / periods[sure, odds[sure].argmax(1)])


@pytest.mark.parametrize("f0", [50, 120, 400])
def test_a_stream_s_match_is_centred_on_its_frame(f0):
    noise = np.random.default_rng(0).normal(0, 0.003, 2 * RATE)
    cues = stream_cues((np.r_[silence(0.5), vowel(1, f0=f0), silence(0.5)] + noise).astype("f4"))
    matched = (np.abs(cues[:, 0] * f0 / 8000 - 1) < 0.02) & (cues[:, 2] > 0.7)
    times = (160 * (np.flatnonzero(matched.any(axis=1)) + 1) - SAMPLES_AHEAD) / RATE
    assert times.mean() == pytest.approx(1, abs=0.011)
    assert len(times) == pytest.approx(100, abs=6)
