"""The compiled features against SciPy, known filters and synthetic vowels."""

import numpy as np
import pytest
from scipy import fft, linalg, signal

from rtfront._kernels import segment
from rtfront.analysis.formants import features_2
from rtfront.analysis.formants.features_1 import describe
from rtfront.analysis.formants.lanes import LANES
from tests.sounds import RATE, vowel

FORMANTS = (700, 1200, 2600, 3500)


def one(window, version=describe):
    return [array[0] for array in version(np.array([window], "float32"))]


def emphasised(window):
    return np.r_[0, signal.lfilter([1, -0.97], [1], window - window.mean(dtype=float))[1:]]


def predictor(window, order):
    t = (np.arange(len(window)) + 0.5) * 2 / len(window) - 1
    x = emphasised(window) * (1 - t**4) ** 2
    r = signal.correlate(x, x)[len(x) - 1 :][: order + 1]
    r[0] *= 1 + 2e-6
    return np.r_[1, -linalg.solve_toeplitz(r[:-1], r[1:])]


@pytest.fixture(scope="module")
def windows(speech):
    frames = speech[: len(speech) // 800 * 800].reshape(-1, 800)
    return frames[frames.std(axis=1) > frames.std()][:40]


@pytest.mark.parametrize("length", [320, 555, 800])
def test_cepstra_are_those_of_each_order_s_log_spectrum(windows, length):
    for window in windows[:8, :length]:
        found = one(window)[0][:300].reshape(10, 30)
        for order, row in zip(range(8, 18), found, strict=True):
            spectrum = fft.rfft(predictor(window, order), 16384)
            assert row == pytest.approx(2 * fft.irfft(-np.log(np.abs(spectrum)))[1:31], abs=0.02)


def test_period_spectrum_is_the_dct_of_the_frames_log_spectrum(windows):
    for window in windows:
        features, _, (f0, _) = one(window)
        period = round(RATE / f0)
        frames = emphasised(window)[800 % period // 2 :][: 800 // period * period].reshape(
            -1, period
        )
        power = (np.abs(fft.rfft(frames, 768)[:, 3::6]) ** 2).sum(axis=0) / (frames**2).sum()
        expected = fft.dct(10 * np.log10(power + 1e-5))[:50] / 128
        assert features[300:350] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(("version", "first"), [(describe, 350), (features_2.describe, 130)])
def test_harmonic_spectrum_peaks_at_the_harmonics(version, first):
    features, _, _ = one(vowel(0.2, FORMANTS, f0=260)[1000:1800], version)
    peaks = 80 + 36 * signal.find_peaks(features[first : first + 45], prominence=3)[0]
    assert peaks[:4] == pytest.approx([260, 520, 780, 1040], abs=25)


def test_the_low_envelope_peaks_at_the_formants():
    features, _, _ = one(vowel(0.2, FORMANTS, f0=100)[1000:1800], features_2.describe)
    peaks = 100 + 90 * signal.find_peaks(features[88:130], prominence=3)[0]
    assert peaks[:3] == pytest.approx(FORMANTS[:3], abs=70)


def test_repeating_spectrum_holds_a_voice_and_not_noise():
    voice = vowel(0.2, FORMANTS, f0=160)[1000:1960]
    band = signal.butter(8, [4200, 4800], "bandpass", fs=RATE, output="sos")
    noise = signal.sosfilt(band, np.random.default_rng(0).normal(size=960))
    noise *= emphasised(voice).std() / emphasised(noise).std()
    spectrum = one(voice + noise)[0][395:427]
    assert 250 + 150 * spectrum.argmax() == pytest.approx(700, abs=150)


@pytest.mark.parametrize("version", [describe, features_2.describe])
def test_poles_are_the_roots_of_the_predictor(speech, version):
    """None is missed. Single precision places a broad one less exactly than a formant's."""
    lane, errors = LANES.index((8000, 14)), []
    frames = np.lib.stride_tricks.sliding_window_view(speech, 800)[::400]
    for window in frames[frames.std(axis=1) > speech.std()]:
        hertz, bandwidths = one(window, version)[1][:, :, lane]
        for root in np.roots(predictor(window, 14)):
            if root.imag > 0.05 and abs(root) > 0.85:
                distance = np.abs(hertz - np.angle(root) * RATE / 2 / np.pi)
                width = -np.log(abs(root)) * RATE / np.pi
                errors.append((width, distance.min(), abs(bandwidths[distance.argmin()] - width)))
    width, place_error, width_error = np.transpose(errors)
    assert np.mean(place_error > 30) <= 0.005
    inexact = ((place_error > 3) | (width_error > 5))[width < 300]
    assert len(inexact) > 300 and inexact.mean() <= 0.02


def test_every_lane_recovers_a_known_filter():
    hertz = one(vowel(0.2, FORMANTS, f0=100)[1000:1960])[1][0]
    for lane in hertz.T:
        assert np.abs(lane[:, None] / FORMANTS[:2] - 1).min(axis=0).max() < 0.04


def test_weighted_lanes_are_not_drawn_to_a_harmonic():
    hertz = one(vowel(0.2, (500, 1500, 2500, 3500), f0=290)[1000:1960])[1][0]
    errors = np.abs(hertz - 500).min(axis=0)
    assert errors[LANES.index((4000, 10))] > 30
    assert errors[-2] < 15


@pytest.mark.parametrize("f0", [62, 70, 97, 133, 210, 333, 410, 500, 590])
@pytest.mark.parametrize("formants", [FORMANTS, (320, 2300, 3000, 3700)])
def test_pitch(f0, formants):
    assert one(vowel(0.2, formants, f0)[1000:1800])[2][0] == pytest.approx(f0, rel=0.01)


def test_pitch_without_the_first_harmonics():
    band = signal.butter(6, 300, "highpass", fs=RATE, output="sos")
    sound = signal.sosfilt(band, vowel(0.2, (440, 1100, 2400, 3400), 110))
    assert one(sound[1600:2400])[2][0] == pytest.approx(110, rel=0.01)


def test_level_is_the_rms_without_the_offset(windows):
    assert describe(windows + 0.2)[2][:, 1] == pytest.approx(
        20 * np.log10(windows.std(axis=1)), abs=0.01
    )


def test_table_holds_the_nearest_sharp_pole():
    poles = np.zeros((1, 2, 7, 16), "float32")
    poles[0, :, :3, 5] = [[500, 1500, 1400], [90, 190, 3000]]
    table = segment.tabulate(poles)[0]

    def place(hertz):
        return segment.CELLS_A_NEPER * np.log(hertz / segment.LOWEST_CELL)

    for asked, pole, bandwidth in [(300, 500, 90), (800, 500, 90), (1400, 1500, 190)]:
        expected = place(pole), 2 * np.log((bandwidth + 10) / 200)
        assert table[int(place(asked)), [5, 21]] == pytest.approx(expected, abs=0.01)
    assert np.array_equal(segment.tabulate(poles, np.array([[40, 7]], "i4"))[0], table[[40, 7]])


@pytest.mark.parametrize("length", [319, 1025])
@pytest.mark.parametrize("version", [describe, features_2.describe])
def test_a_window_that_the_buffers_cannot_hold_is_refused(version, length):
    with pytest.raises(ValueError, match="too short or too long"):
        version(np.zeros((1, length), "float32"))
