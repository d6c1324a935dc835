import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from rtfront._kernels.stream import find_peaks


def peaks(contour, rise=3, fall=3, creep=0, plateau=10**6):
    return find_peaks(np.asarray(contour, "float32"), rise, fall, creep, plateau)


def test_a_peak_is_reported_when_the_contour_has_fallen():
    assert peaks([0, 2, 6, 9, 8, 7, 5, 0]) == [(3, 6, 9, 6)]


def test_a_ripple_is_no_peak():
    assert peaks([0, 2, 0, 2, 0, 2, 0]) == []


def test_a_plateau_is_reported_promptly_and_once():
    assert peaks([0, 5, *[10] * 500, 0], plateau=2) == [(2, 4, 10, 4)]


def test_a_slow_creep_counts_as_a_plateau():
    [(peak, settled, _, _)] = peaks([0, *np.linspace(10, 12, 100)], creep=0.5, plateau=2)
    assert peak == settled == 3


@given(st.integers(0, 2**31))
def test_it_finds_the_peaks_that_scipy_calls_prominent(seed):
    contour = np.cumsum(np.random.default_rng(seed).normal(0, 1.5, 300)).astype("float32")
    expected, _ = signal.find_peaks(contour, prominence=3)
    assert [peak for peak, *_ in peaks(contour)] == list(expected)


@given(st.integers(0, 2**31), st.integers(1, 199))
def test_the_future_changes_nothing(seed, cut):
    contour = np.cumsum(np.random.default_rng(seed).normal(0, 1.5, 200))
    whole = peaks(contour, plateau=3)
    assert peaks(contour[:cut], plateau=3) == [peak for peak in whole if peak[1] < cut]
