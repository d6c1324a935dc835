"""The 8-bit kernels against the torch network that they were exported from."""

import numpy as np
import pytest

from models.landmarks.listening import NO_MLP, frame_times, listen
from rtfront._kernels.phone_branch import PhoneBranch
from rtfront._kernels.stream import FRAMES_KEPT
from rtfront.analysis.landmarks import detectors
from rtfront.analysis.phones.graphs import COLUMNS
from rtfront.analysis.phones.network import phone_network

torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def run(speech):
    from models.landmarks.network import Network

    torch.manual_seed(0)
    network = Network()
    for branch in (network.vowel, network.consonant):  # so that the outputs vary
        branch.heads.weight.data *= 20
        branch.heads.bias.data[:] = 0
    weights = network.export()
    frames = listen(speech[:48000], detectors.learned(weights | NO_MLP)).frames
    with torch.no_grad():
        logits, _ = network(torch.from_numpy(frames["inputs"].copy())[:, None], network.blank(1))
    return weights, frames, logits


def test_the_vowel_branch(run):
    _, frames, logits = run
    found = np.column_stack(
        [frames[n] for n in ("nucleus", "vowel", "speech", "resonant", "hindsight")]
    )
    expected = torch.cat(
        [logits.nucleus, logits.states[:, 0], logits.hindsights[:, 0]], 1
    ).sigmoid()
    assert expected.std() > 0.1
    np.testing.assert_allclose(found, expected, atol=0.03)
    np.testing.assert_allclose(frames["quality"], logits.qualities[:, 0], atol=0.15)


def test_the_consonant_branch(run, speech):
    from models.landmarks.calibration import peaks

    weights, frames, logits = run
    times, found = (
        frame_times(len(frames), detectors.CONSONANT_DELAY),
        peaks(speech[:48000], weights),
    )
    expected = [
        logits.marks[
            np.argmin(np.abs(times - time)), 0, detectors.CONSONANT_KINDS.index(kind)
        ].sigmoid()
        for kind, time, _ in found
    ]
    assert len(found) > 10
    np.testing.assert_allclose([height for _, _, height in found], expected, atol=0.03)


def test_the_phone_branch(speech):
    from models.landmarks.phone_network import PhoneNetwork

    torch.manual_seed(0)
    network = PhoneNetwork()
    for weights in network.parameters():  # so that every layer counts
        weights.data *= 2.5
    network.heads.weight.data *= 2
    layers = phone_network(network.export() | {"prior": None, "follows": None}).layers
    frames = listen(speech[8000 : 8000 + FRAMES_KEPT * 160]).frames
    found = PhoneBranch(frames, 0, layers, COLUMNS).advance(len(frames))
    with torch.no_grad():
        logits, _ = network(torch.from_numpy(frames["inputs"].copy())[:, None], network.blank(1))
    expected = logits[:, 0].log_softmax(1)
    assert expected.std() > 0.5
    np.testing.assert_allclose(found, expected, atol=0.2)
    np.testing.assert_allclose(np.exp(found).sum(axis=1), 1, atol=1e-3)
