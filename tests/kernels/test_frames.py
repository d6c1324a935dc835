"""The per-frame kernels, each against a plain SciPy or NumPy reference."""

import numpy as np
import pytest
from scipy import signal
from scipy.special import expit

from models.landmarks.listening import BAND_ONLY, listen
from rtfront.analysis.landmarks import detectors, filters
from tests.sounds import RATE, vowel


def inputs(samples):
    return 3 * (listen(samples).frames["inputs"] / 127 - 1)


def test_band_energy_is_the_papers_contour(speech):
    sos = np.insert(filters.high_pass(), 3, 1, axis=1)
    band = signal.butter(2, [300, 900], "bandpass", fs=RATE, output="sos")
    power = signal.sosfilt(band, signal.sosfilt(sos, speech - speech[0])) ** 2
    window = np.hamming(96) ** 2
    each_ms = signal.lfilter(window / window.sum(), 1, power)[15::16]
    expected = 10 * np.log10(signal.lfilter(np.ones(15) / 15, 1, each_ms)[7::10] + 1e-30)
    found = listen(speech).frames["band_now"]
    loud = expected > expected.max() - 45
    assert loud.sum() > 300
    np.testing.assert_allclose(found[loud], expected[loud], atol=0.05)


@pytest.mark.parametrize(("hertz", "decibels"), [(520, -3), (300, -6), (900, -6)])
def test_the_band_has_its_edges_at_300_and_900_hz(hertz, decibels):
    frames = listen(np.sin(2 * np.pi * hertz * np.arange(8000) / RATE)).frames
    assert frames["band"][-1] == pytest.approx(decibels, abs=0.5)


@pytest.mark.parametrize("hertz", [0, 50, 60])
def test_dc_and_hum_are_removed(hertz):
    _, response = signal.sosfreqz(np.insert(filters.high_pass(), 3, 1, axis=1), [hertz], fs=RATE)
    assert abs(response[0]) < 1e-6


@pytest.mark.parametrize("f0", [70, 125, 250])
def test_periodicity_finds_the_period(f0):
    features = inputs(vowel(0.5, (400, 1200, 2600, 3500), f0))[25]
    strength, lag = features[100], 10 ** ((features[102] + 2.6) / 2)
    assert strength > 0.9
    assert lag == pytest.approx(4000 / f0, abs=1.1, rel=0.03)


def test_noise_is_not_periodic():
    noise = np.random.default_rng(0).normal(0, 0.1, RATE)
    assert np.median(inputs(noise)[:, 100]) < 0.4


def test_the_mlp_computes_what_its_weights_say(speech):
    weights = dict(np.load(detectors.weights_path("learned")))

    def layer(name, x):
        return expit(weights[name][:, :-1] @ x + weights[name][:, -1])

    heard = listen(speech[: 3 * RATE], detectors.learned(weights))
    expected = [layer("mlp.output", layer("mlp.hidden", cues))[0] for cues in heard.cues]
    assert len(expected) > 8
    np.testing.assert_allclose(heard.confidence, expected, atol=0.001)


def test_the_level_cue_is_relative_to_the_loudest_vowel():
    loud, gap = vowel(0.2), np.zeros(1600)
    heard = listen(np.r_[gap, loud, gap, loud / 10, gap], BAND_ONLY)
    # The loudest is forgotten at 5 dB a second.
    assert 20 * heard.cues[:, 0] == pytest.approx([0, -19], abs=1)
