import struct

import numpy as np
import pytest
import soundfile
from scipy import signal

from models.formants import vtr
from models.formants.clips import Clip, speed_up
from models.synthesizer import FRAME, random_vowel, synthesize
from rtfront import estimate_formants
from rtfront.analysis.formants.adapter import Adapter, identity
from rtfront.analysis.formants.features_2 import FEATURES, describe
from rtfront.analysis.formants.model import FormantModel
from tests.sounds import RATE, vowel


def test_the_synthesizer_resonates_where_it_is_told():
    formants, click = np.array([600.0, 1300, 2500, 3500]), np.eye(1, 20 * FRAME, 100)[0]
    tracks, narrow = np.tile(formants, (20, 1)), np.full(4, 50.0)
    for seed in range(10):
        rng = np.random.default_rng(seed)
        sound = synthesize(rng, tracks, np.zeros(20), bandwidths=narrow, source=click)
        peaks = signal.find_peaks(np.abs(np.fft.rfft(sound, RATE)))[0]
        assert np.abs(peaks[:, None] - formants).min(axis=0).max() < 15


def test_random_vowels_ascend_and_include_a_low_f3():
    rng = np.random.default_rng(0)
    vowels = np.array([random_vowel(rng, 1.0) for _ in range(2000)])
    assert np.diff(vowels).min() > 150
    assert 0.05 < np.mean(vowels[:, 2] < 1900) < 0.2


def test_speeding_a_clip_up_moves_its_labels_with_its_sound():
    formants = np.tile([700.0, 1200, 2600, 3500], (60, 1))
    clip = speed_up(Clip(vowel(0.3), formants, np.full(60, 120.0), np.ones(60)), 4)
    found = estimate_formants(clip.samples, RATE)
    assert (found.f0, found.f1, found.f2) == pytest.approx(
        (clip.f0[9], *clip.formants[9, :2]), rel=0.02
    )


def test_vtr_is_read_with_its_timing(tmp_path):
    for part in ("Train", "Test"):
        folder = tmp_path / part / "dr1" / "mabc0"
        folder.mkdir(parents=True)
        soundfile.write(folder / "SX1.WAV", vowel(0.3), RATE, "PCM_16", format="NIST")
        (folder / "sx1.phn").write_text("0 1600 h#\n1600 3200 aa\n3200 4800 t\n")
        frames = np.arange(30)[:, None] / 100 + [0.5, 1.5, 2.5, 3.5, 0.1, 0.1, 0.1, 0.1]
        header = struct.pack(">iihh", 30, 100000, 32, 9)
        (folder / "sx1.fb").write_bytes(header + frames.astype(">f4").tobytes())
    [clip] = vtr.clips(tmp_path, held_out=True)
    assert np.flatnonzero(clip.interest).tolist() == list(range(20, 40))
    # 102.5 ms is three quarters of the way from frame 10, at 95 ms, to frame 11.
    assert clip.formants[20] == pytest.approx([607.5, 1607.5, 2607.5, 3607.5])


def test_the_exported_graph_computes_what_was_trained(speech):
    torch = pytest.importorskip("torch")
    from models.formants.export import export
    from models.formants.network import Core, to_hertz, whitening

    torch.manual_seed(0)
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    features, poles, voice = describe(
        speech[:96000].reshape(-1, 800) + rng.normal(0, 1e-4, (120, 800)).astype("f4")
    )
    features += rng.normal(0, 0.01, features.shape)
    core = Core(*whitening(features, 32), (32, 16), (16,)).eval()
    adapter = Adapter(*(part + rng.normal(0, 0.01, part.shape) for part in identity(FEATURES)))
    adapter = adapter._replace(shift=np.array([[50.0, -80, 30, 10]]))
    places, details = core.infer({"features": features, "poles": poles})
    found = FormantModel(export(core, adapter).SerializeToString(), "new").run(
        features, poles, voice
    )
    assert found[0] == pytest.approx(adapter.apply(features, to_hertz(places).numpy()), rel=2e-3)
    assert found[1] == pytest.approx(details.numpy(), abs=0.01)
