"""The files in this folder were written by a release, as users have them. Never make them again."""

import json
from pathlib import Path

import pytest
import soundfile

import rtfront

STORED = Path(__file__).parent
PINNED = [
    (features, json.loads(line))
    for features in (1, 2)
    for line in (STORED / f"adapted-{features}.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize(("features", "pinned"), PINNED)
def test_an_adapted_model_gives_the_results_that_it_gave(features, pinned):
    samples, rate = soundfile.read(STORED / "speech.wav", dtype="int16")
    segment = samples[pinned["start"] : pinned["stop"]]
    found = rtfront.estimate_formants(segment, rate, model=STORED / f"adapted-{features}.onnx")
    for name in ("f0", "f1", "f2", "f3", "f4"):
        assert getattr(found, name) == pytest.approx(pinned[name], rel=0.002), name
    for name in ("f1_uncertainty", "f2_uncertainty", "b1", "b2", "level"):
        assert getattr(found, name) == pytest.approx(pinned[name], rel=0.03), name


def test_adapt_reads_a_version_1_table_of_measure(tmp_path):
    result = rtfront.adapt(STORED / "measure-1.csv", tmp_path / "mine.onnx")
    assert result.after["f1"] < 30
    assert result.after["f2"] < 60
