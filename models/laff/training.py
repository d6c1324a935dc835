"""Fits the feature detectors to streams of vowels."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from models.acoustics import Rng
from models.laff.network import Network
from models.laff.speakers import ENGLISH, SYNTHETIC
from models.laff.streams import Pool
from models.training import Learner
from rtfront.analysis.laff.cues import CUES, compress, encode
from rtfront.analysis.laff.detector import VOICE_SIZE
from rtfront.analysis.laff.features import NAMES, WHOLE_NAMES, features_of
from rtfront.analysis.laff.layers import trait_table
from rtfront.analysis.phones.vowel_chart import DIRECTIONS, VowelSound

_FEATURES = NAMES + WHOLE_NAMES
_WHOLE = CUES.index("whole")
# A language's inventory is the vowels that were heard in it this often.
_FEWEST = 6
_BATCHES_A_DRAW = 20  # which spares NumPy's overhead


class Targets(NamedTuple):
    """A row for each vowel of a pool. A weight of 0 leaves nothing to learn."""

    plus: np.ndarray
    feature_weights: np.ndarray
    directions: np.ndarray
    direction_weights: np.ndarray
    names: np.ndarray
    name_weights: np.ndarray
    # Added to each name's score: it rules out other languages' vowels, and stands for half of how
    # common each of the rest is. The network keeps the other half, as rare vowels are rare for all.
    priors: np.ndarray


def fit(rng: Rng, pools: list[Pool], steps: int) -> dict[str, np.ndarray]:
    everything = np.ma.masked_invalid(compress(np.concatenate([p.cues[::5] for p in pools])))
    everything = everything.reshape(-1, len(CUES))
    mean = everything.mean(0).filled(0).astype(np.float32)
    spread = everything.std(0).filled(1).astype(np.float32) + 0.01
    sounds = sorted({sound for pool in pools for sound in pool.sounds if sound}, key=repr)
    traits = sorted({trait for sound in sounds for trait in sound.traits()})
    table = torch.from_numpy(trait_table([sound.traits() for sound in sounds], traits))
    batches = _batches(rng, pools, [_targets(pool, sounds) for pool in pools])
    torch.manual_seed(int(rng.integers(1 << 30)))
    network = Network(len(traits))

    def loss() -> torch.Tensor:
        values, voices, *wanted = next(batches)
        kept = torch.from_numpy(rng.random(len(values)) < 0.75).float()
        hidden, remembered = network(torch.from_numpy(encode(values, mean, spread)), kept)
        # Without this, the memory learns to hold the last vowel instead of the speaker.
        sizes = remembered[..., :VOICE_SIZE]
        drift = functional.smooth_l1_loss(sizes, torch.from_numpy(voices), beta=0.2)
        return drift + _loss(network, hidden, table, Targets(*wanted), values[..., _WHOLE] == 1)

    Learner(network, network.hidden(), steps, muon_rate=0.015, adam_rate=0.006, decay=0.05).learn(
        loss
    )
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    return weights | {"mean": mean, "spread": spread, "traits": np.array(traits)}


def _batches(rng: Rng, pools: list[Pool], targets: list[Targets]) -> Iterator[tuple]:
    """Each has the streams' cues, their voices and their `Targets`."""
    while True:
        by_pool = []
        for pool, wanted in zip(pools, targets, strict=True):
            values, voices, picks = pool.draw(rng, _BATCHES_A_DRAW * pool.streams)
            by_pool.append([values, voices, *(rows[picks] for rows in wanted)])
        columns = [np.concatenate(column) for column in zip(*by_pool, strict=True)]
        for first in range(_BATCHES_A_DRAW):
            yield tuple(column[first::_BATCHES_A_DRAW].copy() for column in columns)


def _loss(
    network: Network, hidden: torch.Tensor, table: torch.Tensor, wanted: Targets, whole: np.ndarray
) -> torch.Tensor:
    wanted.feature_weights[~whole, len(NAMES) :] = 0
    wanted.direction_weights[~whole] = 0
    plus, weights, directions, direction_weights, names, name_weights, priors = (
        torch.from_numpy(rows).flatten(0, 1) for rows in wanted
    )
    hidden = hidden.flatten(0, 1)
    signs = functional.binary_cross_entropy_with_logits(network.features(hidden), plus, weights)
    moves = functional.cross_entropy(network.direction(hidden), directions, reduction="none")
    scores = network.naming(hidden) @ table.T + priors
    naming = functional.cross_entropy(scores, names, reduction="none")
    return 1.5 * signs + (0.1 * moves * direction_weights + 0.35 * naming * name_weights).mean()


def _targets(pool: Pool, sounds: list[VowelSound]) -> Targets:
    heard = list(zip(pool.languages, pool.sounds, strict=True))
    counts = Counter(pair for pair in heard if pair[1])
    priors = {language: _prior(language, counts, sounds) for language in set(pool.languages)}
    signs: dict[tuple, list[int]] = {
        (code, sound): _signs(sound, counts, code) for code, sound in counts if sound
    }
    sign = np.array([signs.get(pair, [0] * len(_FEATURES)) for pair in heard])
    trust = pool.trust * [sound is not None for sound in pool.sounds]
    numbers: dict[object, int] = {sound: number for number, sound in enumerate(sounds)}
    directions = np.array([DIRECTIONS.index(s.direction) if s else 0 for s in pool.sounds])
    moving = np.bincount(directions, trust, len(DIRECTIONS)) / trust.sum()
    return Targets(
        plus=(sign > 0).astype(np.float32),
        feature_weights=_balanced(sign, trust * _rarity(pool) ** pool.evenness).astype(np.float32),
        directions=directions,
        direction_weights=(trust / np.sqrt(moving + 0.02)[directions]).astype(np.float32),
        names=np.array([numbers.get(sound, 0) for sound in pool.sounds]),
        name_weights=np.array(trust * [counts[pair] >= _FEWEST for pair in heard], np.float32),
        priors=np.array([priors[language] for language in pool.languages], np.float32),
    )


def _rarity(pool: Pool) -> np.ndarray:
    """Of each letter. Unweighted, [y] and [ɯ] are too rare to part rounding from backness."""
    letters = [sound and sound.letter for sound in pool.sounds]
    counts = Counter(letters)
    return np.array([len(letters) / (counts[letter] + 200) for letter in letters])


def _prior(language: str, counts: Counter, sounds: Iterable[VowelSound]) -> np.ndarray:
    heard = np.array([counts[language, sound] for sound in sounds])
    return np.where(heard >= _FEWEST, np.log(np.maximum(heard, 1)) / 2, -30)


def _signs(sound: VowelSound, counts: Counter, language: str) -> list[int]:
    """1 or -1 for each feature, or 0 where this language's labels can't be taken at their word."""
    signs = features_of(sound)
    if language not in (ENGLISH, SYNTHETIC):
        if not any(other == language and vowel.letter == "ʊ" for other, vowel in counts):
            signs.pop("tense", None)
        if sound.offglide:
            signs = {name: signs[name] for name in WHOLE_NAMES if name in signs}
    return [2 * signs[name] - 1 if name in signs else 0 for name in _FEATURES]


def _balanced(sign: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """The weights under which each feature's + and - are equally common.

    Where the pool has only one of them, that counts for little.
    """
    plus, minus = (trust[:, None] * (sign == s) for s in (1, -1))
    both = (plus.mean(0) > 0.003) & (minus.mean(0) > 0.003)
    even = sum(side / (2 * side.mean(0) + 1e-9) for side in (plus, minus))
    return np.where(both, even, 0.1 * (plus + minus) / trust.mean())
