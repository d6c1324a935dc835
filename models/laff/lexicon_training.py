"""Teaches the lexicon's network to prefer a stretch's own phones to those of others like it."""

from collections import Counter, defaultdict

import numpy as np
import torch
from torch.nn import functional

from models.acoustics import Rng
from models.laff.cut_words import CutWord
from models.laff.hearing import Mark, bare
from models.laff.lexicon_network import LexiconNetwork
from models.laff.training import optimize
from rtfront import Consonant, InputError, Landmark
from rtfront.analysis.laff.expected_landmarks import Expected, expected_landmarks
from rtfront.analysis.laff.heard_landmarks import COLUMNS, describe, in_order, scaled
from rtfront.analysis.laff.layers import trait_table
from rtfront.analysis.laff.pronunciation import phones

_BATCH = 48
# An utterance's rivals: some of the pronunciations most like its own, and some that are less so.
_RIVALS = ((5, 12), (4, 100), (2, 1000))
_FEWEST = 15  # the uses of a trait that earn it weights


def fit_lexicon(rng: Rng, groups: list[list[CutWord]], steps: int) -> dict[str, np.ndarray]:
    """Rivals come from a word's own group, or the network would learn to tell languages apart."""
    numbers: dict[Expected, int] = {(): 0}
    spellings: list[tuple[int, ...]] = []
    heard, own, spans = [], [], []
    for group in groups:
        first = len(spellings)
        known: dict[tuple[int, ...], int] = {}
        for word in group:
            marks, ends = in_order(_as_some_subscribers_hear(rng, word.events))
            if marks and (expected := _expected(word.pronunciation)):
                spelling = tuple(numbers.setdefault(e, len(numbers)) for e in expected)
                own.append(known.setdefault(spelling, first + len(known)))
                heard.append(describe(marks, ends))
        spellings += known
        spans.append(slice(first, len(spellings)))
    landmarks = list(numbers)
    uses = Counter(trait for n in own for step in spellings[n] for trait in landmarks[step])
    traits = sorted(trait for trait, count in uses.items() if count >= _FEWEST)
    table = trait_table(landmarks, traits)
    bags = np.array([table[list(spelling)].sum(axis=0) for spelling in spellings])
    nearest = np.concatenate([span.start + _nearest(bags[span]) for span in spans])
    lengths = np.array(list(map(len, spellings)))
    steps_of = np.array([s + (0,) * (lengths.max() - len(s)) for s in spellings])
    by_size = defaultdict(list)  # so that a batch has little padding
    for n, rows in enumerate(heard):
        by_size[min(len(rows) // 3, 4)].append(n)
    torch.manual_seed(int(rng.integers(1 << 30)))
    network, truths = LexiconNetwork(traits), np.array(own)

    def loss() -> torch.Tensor:
        batch = rng.choice(by_size[min(len(heard[rng.integers(len(heard))]) // 3, 4)], _BATCH)
        ranks = np.hstack([rng.integers(among, size=(_BATCH, n)) for n, among in _RIVALS])
        truth = truths[batch][:, None]
        candidates = np.hstack([truth, nearest[truth, ranks % nearest.shape[1]]])
        expected = table[steps_of[candidates, : lengths[candidates].max()]]
        inputs, counts = _varied(rng, [heard[n] for n in batch])
        scores = network(*map(torch.from_numpy, (inputs, counts, expected)))
        return -functional.log_softmax(scores, -1)[:, 0].mean()

    return optimize(network, loss, steps, rate=5e-3, decay=0.3) | {"traits": np.array(traits)}


def _expected(pronunciation: str) -> list[Expected]:
    try:
        return expected_landmarks(phones(pronunciation))
    except InputError:  # one of espeak-ng's own symbols
        return []


def _as_some_subscribers_hear(rng: Rng, events: list[Mark]) -> list[Mark]:
    """With some landmarks lost, without the topic `track`, or with another tool's vowels."""
    events = [e for e in events if not (isinstance(e, Consonant) and rng.random() < 0.08)]
    if (chance := rng.random()) > 0.1:
        return events
    events = [event for event in events if hasattr(event, "confidence")]
    return [bare(e) if chance < 0.03 and isinstance(e, Landmark) else e for e in events]


def _nearest(bags: np.ndarray) -> np.ndarray:
    """For each pronunciation, the others whose traits differ least."""
    points = torch.from_numpy(bags)
    count = min(max(among for _, among in _RIVALS), len(bags) - 1)
    return np.concatenate([
        torch.cdist(some, points).topk(count + 1, largest=False).indices[:, 1:].int().numpy()
        for some in points.split(1000)
    ])  # fmt: skip


def _varied(rng: Rng, utterances: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """A word said alone is slower than one in a sentence."""
    counts = np.array(list(map(len, utterances)))
    rows = np.full((len(counts), counts.max(), utterances[0].shape[1]), np.nan, np.float32)
    for padded, utterance in zip(rows, utterances, strict=True):
        padded[: len(utterance)] = utterance
    rows[..., COLUMNS["times"]] *= np.exp(rng.uniform(-0.1, 0.7, (len(rows), 1, 1)))
    inputs = scaled(rows)
    noise = 0.15 * rng.standard_normal(inputs.shape, np.float32)
    noise[..., COLUMNS["kind"]] = 0
    return inputs + noise * (inputs != 0), counts
