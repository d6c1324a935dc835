"""Teaches the lexicon's network to prefer a stretch's own phones to those of others like it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from models.acoustics import Rng
from models.laff.cut_words import CutWord
from models.laff.hearing import Mark, bare
from models.laff.lexicon_network import LexiconNetwork, trait_numbers
from models.training import Learner
from rtfront import Consonant, InputError, Landmark
from rtfront.analysis.laff.expected_landmarks import Expected, expected_landmarks
from rtfront.analysis.laff.heard_landmarks import COLUMNS, describe, in_order, scaled
from rtfront.analysis.laff.layers import trait_table
from rtfront.analysis.phones.pronunciation import phones

_BATCH = 64  # at the most
_STRANGERS = 8  # rivals that are drawn at random
_LONGEST = 14  # landmarks. A few longer words would pad every batch.
_FEWEST = 15  # the uses of a trait that earn it weights


class Words:
    """Rivals come from a word's own group, or the network would learn to tell languages apart."""

    def __init__(self, rng: Rng, groups: list[list[CutWord]]) -> None:
        numbers: dict[Expected, int] = {(): 0}
        spellings: list[list[int]] = []
        self.groups, self.heard = [], []
        for group in groups:
            first = len(spellings)
            for word in group:
                marks, ends = in_order(_as_some_subscribers_hear(rng, word.events))
                expected = _expected(word)
                if marks and expected and max(len(marks), len(expected)) <= _LONGEST:
                    spellings.append([numbers.setdefault(e, len(numbers)) for e in expected])
                    self.heard.append(scaled(describe(marks, ends)))
            self.groups.append(np.arange(first, len(spellings)))
        landmarks = list(numbers)
        uses = Counter(trait for steps in spellings for step in steps for trait in landmarks[step])
        self.traits = sorted(trait for trait, count in uses.items() if count >= _FEWEST)
        self.table = trait_table(landmarks, self.traits)
        self.steps = np.array([steps + [0] * (_LONGEST - len(steps)) for steps in spellings])

    def batches(self, rng: Rng) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Words that sound alike, each a rival of the rest, and some of their group that don't."""
        points = self.table @ rng.standard_normal((len(self.traits), 48), np.float32)
        points = points[self.steps].sum(axis=1)
        while True:
            found = [(some, g) for g in self.groups for some in _alike(rng, points, g)]
            for n in rng.permutation(len(found)):
                yield found[n][0], rng.choice(found[n][1], _STRANGERS)


def fit_lexicon(rng: Rng, words: Words, steps: int) -> dict[str, np.ndarray]:
    torch.manual_seed(int(rng.integers(1 << 30)))
    network, batches = LexiconNetwork(words.traits), words.batches(rng)
    traits = trait_numbers(words.table)

    def loss() -> torch.Tensor:
        batch, strangers = next(batches)
        steps_of_each = words.steps[np.r_[batch, strangers]]
        candidates, own = np.unique(steps_of_each, axis=0, return_inverse=True)
        expected = traits[candidates.T[candidates.any(axis=0)]]
        inputs, counts = _varied(rng, [words.heard[n] for n in batch])
        scores = network(*map(torch.from_numpy, (inputs, counts, expected)))
        # Without this, the scores would learn how common each word is.
        common = torch.from_numpy(np.bincount(own)).log()
        return functional.cross_entropy(scores + common, torch.from_numpy(own[: len(batch)]))

    Learner(network, network.hidden(), steps, muon_rate=0.015, adam_rate=0.007, decay=0.1).learn(
        loss
    )
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    return weights | {"traits": np.array(words.traits)}


def _expected(word: CutWord) -> list[Expected]:
    try:
        return expected_landmarks(phones(" ".join(word.spelling)))
    except InputError:  # one of espeak-ng's own symbols
        return []


def _as_some_subscribers_hear(rng: Rng, events: list[Mark]) -> list[Mark]:
    """With some landmarks lost, without the topic `track`, or with another tool's vowels."""
    events = [e for e in events if not (isinstance(e, Consonant) and rng.random() < 0.04)]
    if (chance := rng.random()) > 0.08:
        return events
    events = [event for event in events if hasattr(event, "confidence")]
    return [bare(e) if chance < 0.03 and isinstance(e, Landmark) else e for e in events]


def _alike(rng: Rng, points: np.ndarray, members: np.ndarray) -> list[np.ndarray]:
    """Halves them across a random direction in which they spread, down to a batch."""
    if len(members) <= _BATCH:
        return [members]
    own = points[members] - points[members].mean(axis=0)
    direction = (own @ own[rng.integers(len(own))]) @ own
    halves = np.array_split(members[np.argsort(own @ direction)], 2)
    return [batch for half in halves for batch in _alike(rng, points, half)]


def _varied(rng: Rng, utterances: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    counts = np.array(list(map(len, utterances)))
    inputs = np.zeros((counts.max(), len(counts), utterances[0].shape[1]), np.float32)
    for n, utterance in enumerate(utterances):
        inputs[: len(utterance), n] = utterance
    noise = np.asarray(rng.uniform(-0.25, 0.25, inputs.shape), np.float32)
    noise[..., COLUMNS["kind"]] = 0
    # A word said alone is slower than one in a sentence. Times are on a logarithmic scale.
    noise[..., COLUMNS["times"]] += rng.uniform(-0.05, 0.25, (len(counts), 1))
    return inputs + noise * (inputs != 0), counts
