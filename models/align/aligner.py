"""A frame classifier, and the path through its scores that spells a known string of phones."""

from collections.abc import Sequence
from itertools import pairwise

import numba
import numpy as np
import torch
from scipy import fft
from torch import nn
from tqdm import trange

from models.corpora import RATE, Phone
from models.phones import (
    AFFRICATES,
    ANY_VOWEL,
    CLASSES,
    FRICATIVES,
    NEAREST_ENGLISH,
    PAUSE,
    STOPS,
    VOWELS,
    phone_class,
)

STEP = 0.005  # seconds between spectra; a frame is two of them
BANDS, _WINDOW = 32, 160
EDGES = 700 * np.expm1(np.linspace(np.log1p(60 / 700), np.log1p(7600 / 700), BANDS + 2))
_FILTERS = np.array(
    [np.interp(fft.rfftfreq(256, 1 / RATE), EDGES[k : k + 3], [0, 1, 0]) for k in range(BANDS)],
    np.float32,
).T
_CONTEXT = torch.tensor([-4, -2, -1, 0, 1, 2, 4])
_IS_VOWEL = np.array([name in VOWELS for name in CLASSES])
# The log-likelihood that a frame gains by its class. Forced alignment leaves a quarter of vowels
# 40 ms or less; this gives them the frames that are in doubt, but not a stop's closure.
_GENEROSITY = np.array(
    [
        1.5 if name in (*VOWELS, *STOPS, *AFFRICATES) else 0.5 * (name in FRICATIVES)
        for name in CLASSES
    ]
)
_LOYALTY = 0.3  # and by keeping the phone that an earlier alignment gave it
_PAUSE_COST = 8.0
_DROP_COST, _OFTEN_DROPPED = 5.0, ("t", "d", "h", "j", "ʁ", "ɣ", "r", "ə")


def spectra(samples: np.ndarray) -> np.ndarray:
    """Mel bands in dB below the loud parts. Row n is centred on (n + 0.5) * STEP."""
    hop = round(STEP * RATE)
    bright = np.pad(samples[1:] - 0.9 * samples[:-1], ((_WINDOW - hop) // 2, _WINDOW))
    pieces = np.lib.stride_tricks.sliding_window_view(bright, _WINDOW)[::hop]
    pieces = pieces[: len(samples) // (2 * hop) * 2] * np.hanning(_WINDOW).astype(np.float32)
    power = np.abs(fft.rfft(pieces, 256)) ** 2 @ _FILTERS
    loud = np.percentile(power.mean(axis=1), 95) + 1e-20
    return (10 * np.log10(power / loud + 3e-6)).astype(np.float16)


def frames(spectrum: np.ndarray) -> torch.Tensor:
    """What the classifier hears, with the microphone's colour taken out."""
    power = (10 ** (spectrum.astype(np.float32) / 10)).reshape(-1, 2, BANDS).mean(axis=1)
    decibels = 10 * np.log10(power)
    return torch.from_numpy((decibels - np.percentile(decibels, 85, axis=0)) / 12 + 1).half()


def frame_classes(phones: Sequence[Phone], count: int) -> np.ndarray:
    classes = np.array([CLASSES.index(phone_class(label) or "ə") for _, _, label in phones])
    starts = [start for start, _, _ in phones[1:]]
    return classes[np.searchsorted(starts, (np.arange(count) + 0.5) * 2 * STEP)]


class Aligner:
    def __init__(self) -> None:
        self._network = nn.Sequential(
            *(nn.Flatten(), nn.Linear(len(_CONTEXT) * BANDS, 256), nn.ReLU()),
            *(nn.Linear(256, 256), nn.ReLU(), nn.Linear(256, len(CLASSES))),
        )
        self._share = np.zeros(len(CLASSES))

    def learn(self, heard: torch.Tensor, classes: np.ndarray, steps: int) -> None:
        wanted = torch.from_numpy(classes)
        self._share = np.bincount(classes, minlength=len(CLASSES)) / len(classes)
        optimizer = torch.optim.AdamW(self._network.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, steps, pct_start=0.1)
        for _ in trange(steps, desc="frame classifier", mininterval=5):
            rows = torch.randint(len(heard), (384,))
            optimizer.zero_grad()
            nn.functional.cross_entropy(self._logits(heard, rows), wanted[rows]).backward()
            optimizer.step()
            schedule.step()

    def align(
        self, heard: torch.Tensor, labels: list[str], earlier: Sequence[Phone] = ()
    ) -> tuple[list[Phone], float]:
        """The phones with pauses wherever they fit, and how well they do, from 0 down."""
        with torch.no_grad():
            posterior = self._logits(heard, torch.arange(len(heard))).softmax(1).numpy()
        scores = np.log(posterior + 1e-4) - 0.5 * np.log(self._share + 1e-4)
        labels = [PAUSE] + [name for label in labels for name in (label, PAUSE)]
        names = [phone_class(label) or PAUSE for label in labels]
        columns = np.array([self._column(name) for name in names])
        emitted = (scores + _GENEROSITY)[:, columns]
        if earlier:
            emitted += _LOYALTY * (frame_classes(earlier, len(heard))[:, None] == columns)
        enter, drop = np.zeros(len(names)), np.full(len(names), 1e9)
        enter[2:-1:2], drop[::2] = _PAUSE_COST, 0
        drop[np.isin(names, _OFTEN_DROPPED)] = _DROP_COST
        path = _best_path(emitted, enter, drop, np.where(np.isin(names, "r"), 2, 3))
        spoken = np.flatnonzero(columns[path] != 0)
        misfit = scores[np.arange(len(path)), columns[path]] - scores.max(axis=1)
        fit = float(misfit.sum() / max(len(spoken), 1))
        return _phones(path, labels, posterior[:, _IS_VOWEL].sum(axis=1)), fit

    def _column(self, name: str) -> int:
        """Until a phone has been learned, the nearest English one stands for it."""
        known = self._share[CLASSES.index(name)] > 0
        return CLASSES.index(name if known else NEAREST_ENGLISH.get(name, name))

    def _logits(self, heard: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        return self._network(heard[(rows[:, None] + _CONTEXT).clamp(0, len(heard) - 1)].float())


def _phones(path: np.ndarray, labels: list[str], vowel: np.ndarray) -> list[Phone]:
    """A dictionary's reduced vowel that wasn't spoken joins the next phone."""
    phones: list[Phone] = []
    unspoken = False
    for first, stop in pairwise(np.flatnonzero(np.diff(path, prepend=-1, append=-1))):
        start, label = float(first * 2 * STEP), labels[path[first]]
        if unspoken:
            start = phones.pop()[0]
            label = ANY_VOWEL if label in ("l", "m", "n") else label  # a syllabic consonant
        unspoken = label in ("ʌ", "ɪ", "ə") and vowel[first:stop].max() < 0.3
        phones.append((float(start), float(stop * 2 * STEP), label))
    return phones


@numba.njit(cache=True)
def _best_path(
    scores: np.ndarray, enter: np.ndarray, drop: np.ndarray, shortest: np.ndarray
) -> np.ndarray:
    """Viterbi's column for each frame. Columns come in order, and each may be dropped at a cost."""
    count, columns = scores.shape
    totals = np.zeros((count + 1, columns))
    for t in range(count):
        totals[t + 1] = totals[t] + scores[t]
    # `inside` ends in this column; `done` may have dropped it.
    inside, done = np.full(columns, -1e18), np.full((count + 1, columns + 1), -1e18)
    began, dropped = (
        np.zeros((count + 1, columns), np.int32),
        np.ones((count + 1, columns), np.int8),
    )
    done[0, 0], done[0, 1:] = 0, -np.cumsum(drop)
    for t in range(1, count + 1):
        for c in range(columns):
            inside[c] += scores[t - 1, c]
            began[t, c], first = began[t - 1, c], t - shortest[c]
            if first >= 0:
                fresh = done[first, c] - enter[c] + totals[t, c] - totals[first, c]
                if fresh > inside[c]:
                    inside[c], began[t, c] = fresh, first
            dropped[t, c] = done[t, c] - drop[c] > inside[c]
            done[t, c + 1] = max(done[t, c] - drop[c], inside[c])
    path, t = np.zeros(count, np.int64), count
    for c in range(columns - 1, -1, -1):
        if not dropped[t, c]:
            path[began[t, c] : t] = c
            t = began[t, c]
    return path
