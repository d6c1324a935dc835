"""The MLPs that decide whether a candidate peak is a vowel's landmark, and when to decide it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn
from tqdm import trange

from models.corpora import RATE
from models.landmarks.listening import listen
from models.landmarks.quantizing import Layers
from models.landmarks.scoring import phone_index
from models.landmarks.speech import Speech
from models.training import Learner
from rtfront._kernels.stream import FRAMES_WAITED, TILE_SIZE
from rtfront.analysis.landmarks import detectors
from rtfront.analysis.landmarks.detectors import Detector

LEVEL, NUCLEUS = 0, 3  # places among the cues of cext/landmarks/candidates.pxd
WAITS = FRAMES_WAITED + 1
# What a landmark costs, in errors, by the seconds from its vowel's middle to its decision: a step
# that holds the median down, and one that holds the tail down. Each frame of waiting costs too.
_DELAYS, _LATENESS, _FRAME_COST = (0.045, 0.055, 0.09, 0.11), (0, 0.015, 0.015, 0.04), 0.0003


@dataclass(frozen=True)
class Candidates:
    """Peaks in the order of time."""

    weighings: np.ndarray  # rows of cues
    rows: np.ndarray  # each peak's, frame by frame for as long as it may wait; then its last again
    vowel: np.ndarray  # a number for the vowel that each is in, or -1
    vowel_count: int
    delay: np.ndarray  # seconds from that vowel's middle to the first weighing

    @property
    def cues(self) -> np.ndarray:
        return self.weighings[self.rows[:, 0]].astype(np.float32)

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

    def to_fire(self, fired: np.ndarray) -> np.ndarray:
        """Each peak in a vowel with no landmark yet, unless it is weak and a better one follows."""
        wanted, nucleus = np.zeros(len(fired), bool), self.cues[:, NUCLEUS]
        inside = np.flatnonzero(self.vowel >= 0)
        for peaks in np.split(inside, np.flatnonzero(np.diff(self.vowel[inside])) + 1):
            for at, peak in enumerate(peaks):
                wanted[peak] = nucleus[peak] >= min(0.45, nucleus[peaks[at:]].max())
                if fired[peak]:
                    break
        return wanted


def collect(recordings: Iterable[Speech], detector: Detector) -> Candidates:
    weighings, rows, vowels, delays, row_count, count = [], [], [], [], 0, 0
    for speech in recordings:
        tail = np.full(RATE // 3, speech.samples[-1])
        heard = listen(np.r_[speech.samples, tail], replace(detector, survey=True))
        order, nuclei = np.argsort(heard.times, kind="stable"), speech.vowels
        times, firsts, counts = np.unique(heard.times[order], return_index=True, return_counts=True)
        waited = np.minimum(np.arange(WAITS), counts[:, None] - 1)
        rows.append(row_count + firsts[:, None] + waited)
        weighings.append(heard.cues[order].astype(np.float16))
        inside = [phone_index(nuclei, time) for time in times]
        middles = [np.inf if index is None else sum(nuclei[index][:2]) / 2 for index in inside]
        delays.append(heard.decided_at[order][firsts] - middles)
        vowels += [-1 if index is None else count + index for index in inside]
        row_count, count = row_count + len(order), count + len(nuclei)
    return Candidates(
        np.concatenate(weighings),
        np.concatenate(rows),
        np.array(vowels),
        count,
        np.concatenate(delays),
    )


def train_learned(
    recordings: Sequence[Speech], network: Layers, seed: int, steps: int = 6000
) -> Layers:
    """The MLP is told whether it has just fired, so it learns again on its own decisions."""
    # At first, it fires where the network's own probability is over 0.35.
    layers = {"mlp.hidden": np.array([[0, 0, 0, 20, -7]]), "mlp.output": np.array([[10, -5]])}
    for share in (0.4, 1):
        candidates = collect(recordings, detectors.learned(network | layers))
        layers = _train_on(
            candidates, candidates.to_fire(_fires(layers, candidates)), seed, int(share * steps)
        )
    return layers


def _fires(layers: Layers, candidates: Candidates) -> np.ndarray:
    """By each one's last weighing."""
    return confidence(layers, candidates.weighings[candidates.rows[:, -1]].astype("f4")) >= 0.5


def _train_on(candidates: Candidates, wanted: np.ndarray, seed: int, steps: int) -> Layers:
    """Two outputs: the confidence, and whether waiting a frame is worth its cost."""
    nucleus = candidates.cues[:, NUCLEUS]
    hits = torch.from_numpy(wanted).float()
    weighings, rows = torch.from_numpy(candidates.weighings), torch.from_numpy(candidates.rows)
    may_wait = torch.from_numpy(np.flatnonzero(nucleus > 0.02))
    delays = candidates.delay[:, None] + np.arange(WAITS) / 100
    lateness = np.interp(delays, _DELAYS, _LATENESS) + _FRAME_COST * np.arange(WAITS)
    late = torch.from_numpy(lateness).float()

    def loss(network: nn.Module, progress: float) -> Tensor:
        some, waiting = (
            torch.randint(len(hits), (256,)),
            may_wait[torch.randint(len(may_wait), (192,))],
        )
        at_once = network(weighings[rows[some, 0]].float())[:, 0]
        confidence, wait = network(weighings[rows[waiting]].float()).unbind(2)
        right = hits[waiting, None].expand_as(confidence)
        with torch.no_grad():
            fires = (4 * confidence).sigmoid()
            cost = (fires - right).abs() + fires * late[waiting]
            gain = torch.zeros_like(cost)  # from waiting, and then doing as the network says
            # One frame alone never pays, so at first it is made to wait to the end.
            goes_on, onward = (wait > 0) | (progress < 0.4), cost[:, -1]
            for frame in range(WAITS - 2, -1, -1):
                gain[:, frame] = cost[:, frame] - onward
                onward = torch.where(goes_on[:, frame], onward, cost[:, frame])
            # The first weighing matters most, since most peaks get no other.
            weight = 0.1 + torch.eye(WAITS)[0]
        binary = nn.functional.binary_cross_entropy_with_logits
        # Weighted so, the logit is positive exactly where the mean gain is.
        return (
            binary(at_once, hits[some])
            + 4 * binary(confidence, right, weight)
            + 12 * binary(wait, (gain > 0).float(), weight * (gain.abs() + 2e-4))
        )

    return _fit(weighings.shape[1], TILE_SIZE, 2, loss, seed, steps)


def backpropagate_paper(candidates: Candidates, seed: int) -> Layers:
    """Three cues and two hidden units."""
    cues = torch.from_numpy(candidates.cues[:, :3])
    hits = torch.from_numpy(candidates.best_in_vowel(candidates.cues[:, LEVEL])).float()

    def loss(network: nn.Module, _: float) -> Tensor:
        rows = torch.randint(len(cues), (512,))
        return nn.functional.binary_cross_entropy_with_logits(network(cues[rows])[:, 0], hits[rows])

    return _fit(3, 2, 1, loss, seed, 6000)


def _fit(
    inputs: int,
    units: int,
    outputs: int,
    loss: Callable[[nn.Module, float], Tensor],
    seed: int,
    steps: int,
) -> Layers:
    torch.manual_seed(seed)
    hidden, output = nn.Linear(inputs, units), nn.Linear(units, outputs)
    network = nn.Sequential(hidden, nn.Sigmoid(), output)
    learner = Learner(network, [], steps, adam_rate=0.02)
    learner.learn(lambda: loss(network, learner.done / steps))
    return {
        name: torch.column_stack([layer.weight, layer.bias]).detach().numpy()
        for name, layer in (("mlp.hidden", hidden), ("mlp.output", output))
    }


def confidence(layers: Layers, cues: np.ndarray) -> np.ndarray:
    hidden, output = layers["mlp.hidden"], layers["mlp.output"][0]
    units = expit(cues[:, : hidden.shape[1] - 1] @ hidden[:, :-1].T + hidden[:, -1])
    return expit(units @ output[:-1] + output[-1])


def anneal(layers: Layers, candidates: Candidates, seed: int, steps: int = 4000) -> Layers:
    """Howitt's second step: simulated annealing on the error rate itself."""
    rng, cues = np.random.default_rng(seed), candidates.cues
    error = candidates.error(confidence(layers, cues) >= 0.5)
    best, lowest = layers, error
    for step in trange(steps, desc="annealing", mininterval=2):
        heat = 0.02 ** (step / steps)
        tried = {
            name: (
                w + rng.normal(0, 0.3 * heat**0.5, w.shape) * (rng.random(w.shape) < 0.3)
            ).astype("f4")
            for name, w in layers.items()
        }
        new = candidates.error(confidence(tried, cues) >= 0.5)
        if new - error <= 0.001 * heat * rng.exponential():
            layers, error = tried, new
            if error < lowest:
                best, lowest = layers, error
    return best
