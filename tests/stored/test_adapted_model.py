"""The files in this folder were written by a release, as users have them. Never make them again."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

import rtfront
from rtfront.analysis.formants import pitch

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


def test_the_pitch_weights_of_features_2_are_those_of_the_release():
    digest = hashlib.sha256(pitch.OF_FEATURES.read_bytes()).hexdigest()
    assert digest == "5e4508abc79f1c97ad3cb3807c9be366573718a1e74f002f57ebf02099466c54"


def test_new_pitch_weights_move_no_formant_of_an_adapted_model(tmp_path, monkeypatch):
    def results():
        sound, model = STORED / "speech.wav", STORED / "adapted-2.onnx"
        return rtfront.analyze(sound, model=model), rtfront.track(sound, model=model)

    landmarks, frames = results()
    layers = {name: rows[::-1] for name, rows in np.load(pitch.SHIPPED).items() if rows.ndim}
    np.savez(tmp_path / "pitch.npz", **layers)
    monkeypatch.setattr(pitch, "SHIPPED", tmp_path / "pitch.npz")
    new_landmarks, new_frames = results()
    assert new_landmarks == landmarks
    assert [n for n in frames if not np.array_equal(frames[n], new_frames[n], True)] == ["f0"]


def test_adapt_reads_a_version_1_table_of_measure(tmp_path):
    result = rtfront.adapt(STORED / "measure-1.csv", tmp_path / "mine.onnx")
    assert result.after["f1"] < 30
    assert result.after["f2"] < 60
