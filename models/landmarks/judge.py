"""The MLPs that decide whether a candidate peak is a vowel's landmark."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit
from torch import nn
from tqdm import trange

from models.landmarks.listening import listen
from models.landmarks.scoring import phone_index
from models.landmarks.speech import NUCLEI, Speech
from rtfront.analysis.landmarks.design import Design

Layers = dict[str, np.ndarray]
LEVEL, NUCLEUS = 0, 3  # places among the cues of cext/landmarks/detector.pxd


@dataclass(frozen=True)
class Candidates:
    """Peaks in the order of time."""

    cues: np.ndarray
    vowel: np.ndarray  # a number for the vowel that each is in, or -1
    vowel_count: int

    def error(self, fired: np.ndarray) -> float:
        """The strict error rate, if these are the ones that fire."""
        hits = np.count_nonzero(np.bincount(self.vowel[fired] + 1)[1:])
        return float((self.vowel_count + np.count_nonzero(fired) - 2 * hits) / self.vowel_count)

    def best_in_vowel(self, merit: np.ndarray) -> np.ndarray:
        """Whether each is its vowel's best, or the first of equals. Only that one should fire."""
        ranked = np.argsort(-merit, kind="stable")
        best = np.zeros(len(merit), bool)
        best[ranked[np.unique(self.vowel[ranked], return_index=True)[1]]] = True
        return best & (self.vowel >= 0)


def collect(recordings: Iterable[Speech], detector: Design) -> Candidates:
    cues, vowels, count = [], [], 0
    for speech in recordings:
        nuclei = [phone for phone in speech.phones if phone[2] in NUCLEI]
        heard = listen(speech.samples, detector)
        inside = (phone_index(nuclei, time) for time in heard.times)
        vowels += [-1 if index is None else count + index for index in inside]
        cues.append(heard.cues)
        count += len(nuclei)
    return Candidates(np.concatenate(cues), np.array(vowels), count)


def confidence(layers: Layers, cues: np.ndarray) -> np.ndarray:
    hidden, output = layers["judge"], layers["verdict"][0]
    units = expit(cues[:, : hidden.shape[1] - 1] @ hidden[:, :-1].T + hidden[:, -1])
    return expit(units @ output[:-1] + output[-1])


def backpropagate(
    candidates: Candidates, hits: np.ndarray, inputs: int, units: int, seed: int, steps: int = 6000
) -> Layers:
    """Fits the probability of `hits` from the first `inputs` cues."""
    torch.manual_seed(seed)
    cues, wanted = torch.from_numpy(candidates.cues[:, :inputs]), torch.from_numpy(hits).float()
    hidden, output = nn.Linear(inputs, units), nn.Linear(units, 1)
    network = nn.Sequential(hidden, nn.Sigmoid(), output)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.02, total_steps=steps)
    for _ in trange(steps, desc="MLP", mininterval=2):
        rows = torch.randint(len(cues), (512,))
        optimizer.zero_grad()
        logits = network(cues[rows])[:, 0]
        nn.functional.binary_cross_entropy_with_logits(logits, wanted[rows]).backward()
        optimizer.step()
        schedule.step()
    return {
        name: torch.column_stack([layer.weight, layer.bias]).detach().numpy()
        for name, layer in (("judge", hidden), ("verdict", output))
    }


def anneal(layers: Layers, candidates: Candidates, seed: int, steps: int = 4000) -> Layers:
    """Howitt's second step: simulated annealing on the error rate itself."""
    rng = np.random.default_rng(seed)
    error = candidates.error(confidence(layers, candidates.cues) >= 0.5)
    best, lowest = layers, error
    for step in trange(steps, desc="annealing", mininterval=2):
        heat = 0.02 ** (step / steps)
        tried = {
            name: (
                w + rng.normal(0, 0.3 * heat**0.5, w.shape) * (rng.random(w.shape) < 0.3)
            ).astype("f4")
            for name, w in layers.items()
        }
        new = candidates.error(confidence(tried, candidates.cues) >= 0.5)
        if new - error <= 0.001 * heat * rng.exponential():
            layers, error = tried, new
            if error < lowest:
                best, lowest = layers, error
    return best


def backpropagate_paper(candidates: Candidates, seed: int) -> Layers:
    """Three cues and two hidden units."""
    return backpropagate(
        candidates, candidates.best_in_vowel(candidates.cues[:, LEVEL]), 3, 2, seed
    )


def train_learned(candidates: Candidates, seed: int) -> Layers:
    # Of two peaks that the cue network believes in, the first will already have fired.
    hits = candidates.best_in_vowel(np.minimum(candidates.cues[:, NUCLEUS], 0.4))
    return backpropagate(candidates, hits, candidates.cues.shape[1], 32, seed)
