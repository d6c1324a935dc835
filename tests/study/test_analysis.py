"""Doubt, the DCT and Praat's Formant files, on numbers whose truth is known."""

import numpy as np
import parselmouth
import pytest
import scipy.fft
from hypothesis import given
from hypothesis import strategies as st

from rtfront.analysis.statistics.doubt import doubts, jumps
from rtfront.analysis.statistics.trajectories import dct
from rtfront.edges.corpus.praat_formant import formant_file

MEANS = np.array([(300, 2250, 3000), (720, 1200, 2550), (330, 850, 2350), (500, 1800, 2500)])


def a_study(tokens_each):
    """Ten voices of very different sizes."""
    rng = np.random.default_rng(0)
    speakers, vowels, _ = np.indices((10, 4, tokens_each)).reshape(3, -1)
    hertz = MEANS[vowels] * (1 + speakers[:, None] / 20) * rng.normal(1, 0.03, (len(vowels), 3))
    return {
        "hertz": hertz,
        "uncertainty": hertz / 50,
        "jump": np.full_like(hertz, 0.01),
        "speakers": speakers,
        "vowels": vowels,
    }


@pytest.mark.parametrize("tokens_each", [1, 10])
@pytest.mark.parametrize(("cue", "factor"), [("hertz", 0.75), ("uncertainty", 30), ("jump", 900)])
def test_each_cue_raises_a_rows_doubt(tokens_each, cue, factor):
    study = a_study(tokens_each)
    before = doubts(**study)
    study[cue][7, 1] *= factor
    rise = doubts(**study) / before
    assert rise.argmax() == 7 and rise[7] > 3 and before.max() < 0.1


def test_a_speakers_own_way_with_a_vowel_is_not_doubted():
    study = a_study(10)
    study["hertz"][:10, 1] *= 0.75
    assert doubts(**study).max() < 0.1


def test_what_was_not_measured_is_doubted_most_but_a_missing_f3_is_not():
    study = a_study(1)
    study["hertz"][0] = study["hertz"][1:, 2] = np.nan
    found = doubts(**study)
    assert found[0] == 1 and found[1:].max() < 0.1


def test_a_glide_is_no_jump():
    probes = np.array([[[400.0] * 3, [900.0] * 3]] * 2)
    found = jumps(np.array([[600.0] * 3, [1200.0] * 3]), np.array([50, 50]), probes)
    assert np.allclose(found[:, 0], [0, np.log(2)])


@given(frames=st.integers(8, 90), count=st.integers(1, 6), gap=st.booleans())
def test_the_dct_is_fasttrackpys(frames, count, gap):
    tracks = np.random.default_rng(frames).normal(1500, 200, (frames, 3))
    known = np.arange(frames) != (3 if gap else -1)
    tracks[~known] = np.nan
    # Its `dct_smooth_regression` regresses on these.
    basis = scipy.fft.dct(np.eye(frames), orthogonalize=True, norm="backward")[:, :count]
    assert np.allclose(dct(tracks, count), np.linalg.lstsq(basis[known], tracks[known])[0])


def test_praat_opens_a_formant_file(tmp_path):
    hertz = np.array([[500, 1500, 2500, np.nan], [np.nan] * 4, [510, 1510, 2510, 3510]])
    text = formant_file(hertz, np.array([-20, np.nan, -20]), first=0.1, step=0.01, span=(0, 1))
    (tmp_path / "a.Formant").write_bytes(b"".join(text))
    formant = parselmouth.read(str(tmp_path / "a.Formant"))
    read = [[formant.get_value_at_time(n, time) for n in (1, 2, 3, 4)] for time in formant.xs()]
    assert np.allclose(read, hertz, equal_nan=True)
    assert np.allclose(formant.xs(), [0.1, 0.11, 0.12]) and formant.xmax == 1
