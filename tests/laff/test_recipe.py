from itertools import chain

import numpy as np
import pytest

from models.laff.cut_words import cut_words
from models.laff.hearing import Heard, Setting, listen
from models.landmarks.speech import Speech
from rtfront import FeatureDetector, Landmark, Lexicon
from rtfront.analysis.laff import detector, layers, lexicon
from rtfront.analysis.laff.cues import cues, encode
from rtfront.analysis.laff.expected_landmarks import expected_landmarks
from rtfront.analysis.laff.features import NAMES
from rtfront.analysis.laff.heard_landmarks import describe, in_order, scaled
from rtfront.analysis.phones.pronunciation import phones
from tests.sounds import RATE, silence, vowel
from tests.wire.helpers import landmark


def test_only_the_first_landmark_in_a_phone_is_labelled():
    phones = [(0, 1, "s"), (1, 2, "iy"), (3, 4, "er")]
    heard = Heard(list(map(landmark, [0.5, 1.2, 1.8, 2.5, 3.5])), phones)
    assert [phone and phone[2] for *_, phone in heard.vowels()] == ["s", "iy", None, None, "er"]


@pytest.mark.parametrize("setting", [Setting(), Setting(pace=0.9), Setting(pace=1.15, narrow=True)])
def test_a_cut_words_vowel_is_labelled_where_it_sounds(setting):
    sound = np.r_[silence(0.2), vowel(0.2), silence(0.2)]
    sentence = Speech(sound, [(0, 0.2, "h"), (0.2, 0.4, "ɑ"), (0.4, 0.6, "sil")])
    for word in cut_words(np.random.default_rng(0), 8 * [sentence], setting, english=True):
        [(start, _, label)], (_, end, _) = word.phones, word.vowels()[0]
        assert (word.spelling, label) == (["h", "ɑ"], "ɑ")
        assert end.onset == pytest.approx(start, abs=0.05)


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


def loaded(torch, network, shipped):
    network.load_state_dict({n: torch.from_numpy(shipped.arrays[n]) for n in network.state_dict()})
    return network.eval().requires_grad_(False)


def test_the_detector_computes_what_was_trained(torch, speech):
    from models.laff.network import Network

    shipped = layers.load(detector.WEIGHTS)
    network = loaded(torch, Network(len(shipped.traits)), shipped)
    found = [event for event in listen(speech[: 3 * RATE], RATE) if isinstance(event, Landmark)]
    values = np.array(list(map(cues, found, [None, *found])))
    inputs = encode(values, shipped.arrays["mean"], shipped.arrays["spread"])
    hidden, _ = network(torch.from_numpy(inputs[None]), torch.ones(1))
    trained = network.features(hidden)[0, :, : len(NAMES)].sigmoid()
    ours = [[getattr(f, name) for name in NAMES] for f in map(FeatureDetector().detect, found)]
    assert np.array(ours) == pytest.approx(trained.numpy(), abs=2e-4)


def test_the_lexicon_computes_what_was_trained(torch, speech):
    from models.laff.lexicon_network import LexiconNetwork, trait_numbers

    shipped, words = layers.load(lexicon.WEIGHTS), ["s eh v ah n", "s eh t", "hh ay", "s eh v"]
    network = loaded(torch, LexiconNetwork(shipped.traits), shipped)
    events = listen(speech[:RATE], RATE, consonants=True)
    inputs = np.pad(scaled(describe(*in_order(events))), ((0, 2), (0, 0)))
    steps = [(expected_landmarks(phones(word)) + 9 * [()])[:9] for word in words]
    expected = trait_numbers(layers.trait_table(list(chain(*steps)), shipped.traits))
    by_step = expected.reshape(len(words), 9, -1).swapaxes(0, 1)
    arrays = inputs[:, None], np.array([len(inputs) - 2]), by_step
    trained = network(*map(torch.from_numpy, arrays))[0].log_softmax(-1)
    ours = dict(Lexicon({word: word for word in words}).rank(events))
    assert np.log([ours[word] for word in words]) == pytest.approx(trained.numpy(), abs=1e-3)
