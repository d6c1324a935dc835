import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from onnx import parser

import rtfront
from rtfront.analysis.formants.features import FEATURE_VERSIONS, extractor
from rtfront.analysis.formants.model import SHIPPED, WINDOW, load_model
from tests.sounds import RATE, vowel

# The least that a file of the first format holds. Users keep such files, so this must always load.
FIRST_FORMAT = """
<ir_version: 8, opset_import: ["" : 17],
 metadata_props: ["rtfront.format": "1", "rtfront.features": "1"]>
kept (float[n, 432] features, float[n, 96, 32] poles)
=> (float[n, 4] formants, float[n, 14] details)
<int64[1] second = {1}, float[1] zero = {0}, float[4] hertz = {500, 1500, 2500, 3500},
 float[14] rest = {-3, -3, -3, -3, 4, 4, 4, 4, 0, 0, 0, 1, -1, 1}>
{
    total = ReduceSum(features, second)
    nothing = Mul(total, zero)
    formants = Add(nothing, hertz)
    details = Add(nothing, rest)
}
"""


@pytest.fixture(scope="module")
def windows(speech):
    return speech[: 150 * WINDOW].reshape(-1, WINDOW)


def check_row(row):
    found = rtfront.Formants(*row)
    assert len(row) == len(fields(found))
    assert all(value is None or (type(value) is float and np.isfinite(value)) for value in row)
    given = [hertz for hertz in row[1:5] if hertz is not None]
    assert given == sorted(set(given)) == row[1 : 1 + len(given)]
    assert [value is None for value in row[1:5]] == [value is None for value in row[5:9]]


@pytest.mark.parametrize("size", [1, 2, 3, 7, 13, 65])
def test_a_batch_changes_no_bit(windows, size):
    model = load_model()
    parts = [
        model.run(*model.describe(windows[at : at + size])) for at in range(0, len(windows), size)
    ]
    for whole, pieces in zip(
        model.run(*model.describe(windows)), zip(*parts, strict=True), strict=True
    ):
        assert np.array_equal(whole, np.concatenate(pieces))


def test_threads_share_a_model(windows):
    model = load_model()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: model.measure(windows, RATE), range(8)))
    assert results == 8 * [model.measure(windows, RATE)]


@pytest.mark.parametrize("gain", [2.0**-20, 8.0])
def test_gain_changes_only_the_level(windows, gain):
    loud = windows[windows.std(axis=1) > 1e-3]
    plain, scaled = (load_model().measure(loud * factor, RATE) for factor in (1, gain))
    assert [row[:-1] for row in plain] == [row[:-1] for row in scaled]


def test_odd_sounds_give_sound_rows(windows):
    n = np.arange(WINDOW)
    odd = [0 * n, 0 * n + 0.3, n == 400, n == 0, n == WINDOW - 1, (-1.0) ** n, n / 50, n > 99]
    odd += [np.sin(2 * np.pi * hertz * n / RATE) for hertz in (50, 440, 1000, 4000, 7900)]
    odd += [1e-42 * np.sin(n), 1e-16 * np.sin(n)]
    for row in load_model().measure(np.vstack([odd, windows], dtype="float32"), RATE):
        check_row(row)


@given(
    arrays("float32", (1, WINDOW), elements=st.floats(-16, 16, width=32)),
    st.sampled_from([8000, 48000]),
)
def test_any_window_gives_a_sound_row(window, rate):
    check_row(load_model().measure(window, rate)[0])


def test_no_windows_give_no_rows():
    assert load_model().measure(np.empty((0, WINDOW), "float32"), RATE) == []


@pytest.mark.parametrize("version", FEATURE_VERSIONS)
def test_features_are_those_that_stored_models_were_trained_on(version):
    first, stored = (
        json.loads(Path(__file__).with_name(f"features-{n}.json").read_text()) for n in (1, version)
    )
    features, poles, _ = extractor(version).describe(np.array([first["samples"]], "f4") / 32768)
    assert features[0] == pytest.approx(stored["features"], abs=0.03)
    lowest = np.sort(np.where(poles[0, 0] > 0, poles[0, 0], 9000), axis=0)[:3]
    assert lowest == pytest.approx(np.array(stored["poles"]), rel=0.005)


def test_a_file_of_the_first_format_loads(tmp_path):
    onnx.save(parser.parse_model(FIRST_FORMAT), tmp_path / "kept.onnx")
    found = rtfront.estimate_formants(vowel(0.06), RATE, model=tmp_path / "kept.onnx")
    assert (found.f1, found.f2, found.f3, found.f4) == (500, 1500, 2500, None)
    assert (found.f1_uncertainty, found.b1, found.f1_slope) == (24.9, 55, 0)


def test_a_model_is_shared_until_its_file_changes(tmp_path):
    path = tmp_path / "mine.onnx"
    path.write_bytes(SHIPPED.read_bytes())
    first = load_model(path)
    assert load_model(os.fspath(path)) is first
    onnx.save(parser.parse_model(FIRST_FORMAT), path)
    assert rtfront.estimate_formants(vowel(0.06), RATE, model=path).f1 == 500


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('features": "1"', 'features": "7"', "version '7' of rtfront.features"),
        ('format": "1"', 'format": "2"', "version '2' of rtfront.format"),
        ("rtfront.format", "other", "not a formant model"),
        ("432", "350", "not a formant model"),
        ("details", "other", "not a formant model"),
        ("Mul(", "Div(", "not a formant model"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_by_name(tmp_path, old, new, message):
    onnx.save(parser.parse_model(FIRST_FORMAT.replace(old, new)), tmp_path / "odd.onnx")
    with pytest.raises(rtfront.ModelError, match=f"odd.onnx.*{message}"):
        rtfront.FrontEnd(RATE, model=tmp_path / "odd.onnx")


@pytest.mark.parametrize(
    "content", [b"", b"file,start\n", SHIPPED.read_bytes()[:9999], None, "folder"], ids=range(5)
)
def test_what_is_no_model_is_refused_quietly(tmp_path, content, capfd):
    path = tmp_path / "odd.onnx"
    if content == "folder":
        path.mkdir()
    elif content is not None:
        path.write_bytes(content)
    with pytest.raises(rtfront.ModelError, match=r"odd\.onnx"):
        load_model(path)
    assert capfd.readouterr() == ("", "")
