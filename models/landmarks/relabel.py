"""Moves aligned phone boundaries to where the sound changes.

The forced aligner gives parts of short vowels to their neighbours, stretches phones over pauses
that it didn't expect, and is often lost on children. A frame classifier, trained on its labels
from all speakers, aligns the same phones again with pauses allowed anywhere and vowels favoured.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import nn
from tqdm import tqdm, trange

from models.cache import cached
from models.corpora import VOWELS, Phone
from models.landmarks.listening import frame_times, listen
from models.landmarks.speech import ANY_VOWEL, Speech
from models.landmarks.targets import PHONES

CONTEXT = np.array([-3, -1, 0, 1, 3])
FEATURE_DELAY = 176  # samples: half the energy window, and the filters' own
STATES = 3  # in a phone, so it lasts at least this many frames
LOYALTY = 0.3  # log-likelihood that a frame gains by keeping its phone
# And by being a vowel. The aligner leaves a quarter of vowels 40 ms or less, and their mean at
# 86 ms. This gives them the frames that are in doubt, and a mean near 100 ms.
GENEROSITY = 2.0
PAUSE_COST = 8.0  # of a pause that the aligner didn't have
IS_VOWEL = np.array([phone in VOWELS for phone in PHONES])


def relabelled(corpus: dict[str, list[Speech]], seed: int) -> dict[str, list[Speech]]:
    def make() -> dict[str, list[Speech]]:
        relabeller = Relabeller([speech for pool in corpus.values() for speech in pool], seed)
        return {name: relabeller.relabel(pool) for name, pool in corpus.items()}

    return cached(f"relabelled-{seed}", make)


class Relabeller:
    def __init__(self, sentences: Sequence[Speech], seed: int, steps: int = 10000) -> None:
        torch.manual_seed(seed)
        features = [listen(s.samples).frames["features"] for s in sentences]
        labels = [
            np.array([PHONES.index(phone[2]) for phone in s.phones])[_places(s.phones, len(rows))]
            for s, rows in zip(sentences, features, strict=True)
        ]
        heard = torch.from_numpy(np.concatenate(features))
        wanted = torch.from_numpy(np.concatenate(labels))
        self.log_prior = np.log(np.bincount(wanted, minlength=len(PHONES)) / len(wanted))
        self.network = nn.Sequential(
            *(nn.Flatten(), nn.Linear(len(CONTEXT) * heard.shape[1], 384), nn.ReLU()),
            *(nn.Linear(384, 256), nn.ReLU(), nn.Linear(256, len(PHONES))),
        )
        optimizer = torch.optim.AdamW(self.network.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=steps)
        for _ in trange(steps, desc="frame classifier", mininterval=2):
            rows = torch.randint(len(heard), (512,))
            optimizer.zero_grad()
            nn.functional.cross_entropy(self._logits(heard, rows), wanted[rows]).backward()
            optimizer.step()
            schedule.step()

    def relabel(self, sentences: Sequence[Speech]) -> list[Speech]:
        progress = tqdm(sentences, "aligning again", mininterval=2)
        return [Speech(speech.samples, self._align(speech)) for speech in progress]

    def _logits(self, heard: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        around = (rows[:, None] + torch.from_numpy(CONTEXT)).clamp(0, len(heard) - 1)
        with torch.autocast("cpu", torch.bfloat16):
            return self.network(heard[around]).float()

    def _align(self, speech: Speech) -> list[Phone]:
        heard = torch.from_numpy(listen(speech.samples).frames["features"].copy())
        with torch.no_grad():
            posterior = self._logits(heard, torch.arange(len(heard))).softmax(1).numpy()
        # Every spoken phone, with a pause that may be skipped before and after each.
        spoken = [i for i, phone in enumerate(speech.phones) if phone[2] != "sil"]
        labels = ["sil"] + [name for i in spoken for name in (speech.phones[i][2], "sil")]
        scores = np.log(posterior + 1e-4) - 0.5 * self.log_prior + GENEROSITY * IS_VOWEL
        scores = scores[:, [PHONES.index(label) for label in labels]]
        places = _places(speech.phones, len(heard))
        scores[:, 1::2] += LOYALTY * (places[:, None] == spoken)
        scores[~np.isin(places, spoken), ::2] += LOYALTY
        path = _best_path(scores)
        edges = np.flatnonzero(np.diff(path, prepend=-1, append=-1))
        times = np.maximum(frame_times(len(path) + 1, FEATURE_DELAY) - 0.005, 0)
        vowel = posterior[:, IS_VOWEL].sum(axis=1)
        phones: list[Phone] = []
        unspoken = False
        for first, stop in pairwise(edges):
            start, label = times[first], labels[path[first]]
            if unspoken and label in ("l", "m", "n"):  # the consonant is the syllable
                start, label = phones.pop()[0], ANY_VOWEL
            elif unspoken:
                start = phones.pop()[0]
            unspoken = label in ("ah", "ih") and vowel[first:stop].max() < 0.3
            phones.append((float(start), float(times[stop]), label))
        return phones


def _places(phones: list[Phone], frames: int) -> np.ndarray:
    """For each frame, the index of its phone."""
    starts = [start for start, _, _ in phones[1:]]
    return np.searchsorted(starts, frame_times(frames, FEATURE_DELAY))


def _best_path(scores: np.ndarray) -> np.ndarray:
    """Viterbi's path through columns that are pause, phone, pause … pause: a column a frame."""
    emitted = scores.repeat(STATES, axis=1)
    states = np.arange(emitted.shape[1])
    pause_starts = states[:: 2 * STATES]
    leaps = pause_starts[1:-1] + STATES  # into a phone, straight from the one before
    entry = np.zeros(len(states))
    entry[pause_starts[1:-1]] = -PAUSE_COST
    moves = np.full((3, len(states)), -np.inf)  # stay, step, leap
    best = np.where((states == 0) | (states == STATES), 0, -np.inf) + emitted[0]
    choices = np.zeros(emitted.shape, np.int8)
    for frame in range(1, len(emitted)):
        moves[0], moves[1, 1:], moves[2, leaps] = (
            best,
            best[:-1] + entry[1:],
            best[leaps - STATES - 1],
        )
        best = moves.max(axis=0)
        choices[frame] = (moves[0] < best) * (1 + (moves[1] < best))
        best += emitted[frame]
    state, path = max(states[-1], states[-1 - STATES], key=lambda last: best[last]), []
    for choice in choices[::-1]:
        path.append(state // STATES)
        state -= (0, 1, STATES + 1)[choice[state]]
    return np.array(path[::-1])
