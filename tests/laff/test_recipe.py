import numpy as np
import pytest

from models.laff.hearing import label
from rtfront import FeatureDetector
from rtfront.analysis.laff.cues import cues, encode
from rtfront.analysis.laff.detector import WEIGHTS
from rtfront.analysis.laff.features import NAMES
from tests.sounds import landmarks
from tests.wire.helpers import landmark


def test_only_the_first_landmark_in_a_vowel_of_the_table_is_labelled():
    phones = [(0, 1, "s"), (1, 2, "iy"), (2, 3, "ay"), (3, 4, "er")]
    heard = label(map(landmark, [0.25, 0.6, 0.9, 1.25, 1.75]), phones, pace=2)
    assert [name for _, name in heard] == [None, "iy", None, None, "er"]


def test_the_detector_computes_what_was_trained(speech):
    torch = pytest.importorskip("torch")
    from models.laff.network import Network

    with np.load(WEIGHTS) as file:
        weights, network, found = dict(file), Network(), landmarks(speech)
    values = np.array(list(map(cues, found, [None, *found])))
    inputs = encode(values, weights.pop("mean"), weights.pop("spread"))
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
    trained = network(torch.from_numpy(inputs[None]))[0][0, :, : len(NAMES)].sigmoid()
    ours = [[getattr(f, name) for name in NAMES] for f in map(FeatureDetector().detect, found)]
    assert np.array(ours) == pytest.approx(trained.detach().numpy(), abs=2e-4)
