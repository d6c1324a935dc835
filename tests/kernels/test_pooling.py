import numpy as np
import pytest

from rtfront._kernels.pooling import pool, shares
from rtfront._kernels.readings import CHANGE, DETAILS, UNCERTAINTY


def windows(count=9):
    details = np.zeros((count, DETAILS), "f4")
    details[:, UNCERTAINTY : UNCERTAINTY + 4] = np.log(0.01)
    formants = np.tile(np.array([500, 1500, 2500, 3500], "f4"), (count, 1))
    return formants, details, np.tile(np.array([120, -20], "f4"), (count, 1))


def test_quiet_unvoiced_and_doubtful_windows_count_for_less():
    _, details, voice = windows(4)
    voice[1, 1], voice[2, 0], details[3, UNCERTAINTY + 1] = -42, 0, np.log(0.1)
    found = shares(details, voice)
    assert found.sum(axis=0) == pytest.approx(1)
    assert found[:, 1] / found[0, 1] == pytest.approx([1, 0.5, 0.1, 0.5], rel=0.02)
    assert found[3, 0] == found[0, 0]


def test_the_change_is_a_line_through_the_windows():
    formants, details, voice = windows()
    formants[:, 1] *= np.exp(0.02 * np.arange(9))
    hertz, pooled, _ = pool(formants, details, voice, 0.5)
    assert hertz[0] == pytest.approx(formants.mean(axis=0))
    assert pooled[0, CHANGE : CHANGE + 3] == pytest.approx([0, 0.04, 0], abs=0.002)


def test_f0_leaves_out_a_wrong_octave_and_needs_voice():
    formants, details, voice = windows(5)
    voice[:, 0] = 118, 240, 122, 0, 120
    assert pool(formants, details, voice, 0.5)[2][0, 0] == pytest.approx(120)
    voice[3, 1] += 40  # the unvoiced window is now all that counts
    assert pool(formants, details, voice, 0.5)[2][0, 0] == 0
