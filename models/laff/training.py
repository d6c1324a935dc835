"""Fits the network to streams of vowels."""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from models.acoustics import Rng
from models.laff.network import Network
from models.laff.streams import UNLABELLED, VOICE, Session, draw_stream
from rtfront.analysis.laff.cues import compress, encode
from rtfront.analysis.laff.features import NAMES, VOWELS

# By vowel number and feature: 1, -1, or 0 where there is nothing to learn.
_SIGNS = np.array(
    [["-.+".index(sign) - 1 for sign in signs] for _, signs in VOWELS.values()] + [[0] * len(NAMES)]
)


@dataclass(frozen=True)
class Pool:
    """The sessions of one kind of speech, and how many streams of it each batch has."""

    sessions: list[Session]
    streams: int
    in_order: bool

    def balance(self) -> np.ndarray:
        """By vowel number and feature, the weight under which + and - are equally common."""
        vowels = np.concatenate([session.vowels for session in self.sessions])
        shares = np.bincount(vowels, minlength=len(_SIGNS)) / len(vowels)
        return np.sum([(s == _SIGNS) / (2 * shares @ (s == _SIGNS)) for s in (1, -1)], axis=0)


def fit(rng: Rng, pools: list[Pool], steps: int) -> dict[str, np.ndarray]:
    everything = compress(np.concatenate([s.cues for pool in pools for s in pool.sessions]))
    mean, spread = np.nanmean(everything, axis=0), np.nanstd(everything, axis=0)
    pool_of_stream = np.repeat(np.arange(len(pools)), [pool.streams for pool in pools])
    balances = np.array([pool.balance() for pool in pools], np.float32)
    torch.manual_seed(int(rng.integers(1 << 30)))
    network = Network()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=steps)
    for _ in range(steps):
        streams = [draw_stream(rng, pools[n].sessions, pools[n].in_order) for n in pool_of_stream]
        values, vowels, voices = map(np.array, zip(*streams, strict=True))
        weights = balances[pool_of_stream[:, None], vowels]
        in_stream, alone, remembered = network(torch.from_numpy(encode(values, mean, spread)))
        loss = _loss(in_stream, vowels, weights) + 0.5 * _loss(alone, vowels, weights)
        # Without this, the memory learns to hold the last vowel instead of the speaker.
        voice = torch.from_numpy(encode(voices, mean, spread)[..., VOICE])
        loss += functional.smooth_l1_loss(remembered, voice, beta=0.2)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    layers = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    return layers | {"mean": mean, "spread": spread}


def _loss(logits: torch.Tensor, vowels: np.ndarray, weights: np.ndarray) -> torch.Tensor:
    features, names = logits.split([len(NAMES), len(VOWELS)], -1)
    plus = torch.from_numpy(_SIGNS[vowels] > 0).float()
    naming = functional.cross_entropy(
        names.flatten(0, 1), torch.from_numpy(vowels).flatten(), ignore_index=UNLABELLED
    )
    signs = functional.binary_cross_entropy_with_logits(features, plus, torch.from_numpy(weights))
    return signs + 0.2 * naming
