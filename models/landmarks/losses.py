"""What the network is asked to get right."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.landmarks.network import Logits
from models.phones import UNKNOWN
from rtfront._kernels.stream import FRAMES_WAITED, NOTABLE_PEAK
from rtfront.analysis.landmarks.detectors import QUALITIES
from rtfront.analysis.phones.table import CONSONANT_FEATURES, SEGMENTS

# Aligned labels follow the dictionary, so some of their vowels were never spoken. This is the
# likelihood that is granted to leaving a vowel unmarked.
UNSPOKEN = 0.005
WEIGHTS = {
    "mark": 26,
    "states": 0.6,
    "hindsight": 1.2,
    "qualities": 0.5,
    "phones": 0.3,
    "consonants": 3,
    "features": 2,
}

Batch = dict[str, Tensor]


class Losses:
    def __init__(self, examples: np.ndarray) -> None:
        self._qualities, self._features = _signs(QUALITIES, True), _signs(CONSONANT_FEATURES, False)
        # Learning each feature on top of its prior leaves a logit for which + and - start even.
        some = as_batch(examples[:: max(1, len(examples) // 3000)])
        qualities, weights = self._wanted_qualities(some), some["marks"][..., None] / 255
        self._quality_prior = _prior(qualities == 1, qualities != UNKNOWN)
        self._feature_prior = _prior(self._features[some["marked_phone"].long()] == 1, weights)

    def __call__(self, logits: Logits, batch: Batch) -> Tensor:
        """In the order of WEIGHTS, and times them, for each frame."""
        known, marks = batch["known"], batch["marks"] / 255
        near = marks > 0.15
        qualities = self._wanted_qualities(batch)
        losses = [
            one_mark_loss(logits.nucleus, batch["vowel"].long(), batch["merit"] / 255, known),
            _binary(
                logits.states, batch["states"], known[..., None] & (batch["states"] != UNKNOWN)
            ),
            hindsight_loss(
                logits.hindsights, logits.nucleus.detach().sigmoid(), batch["states"][..., 0], known
            ),
            _binary(logits.qualities + self._quality_prior, qualities, qualities != UNKNOWN),
            _phone(logits.phone, batch["phone"]) + _phone(logits.later_phone, batch["later_phone"]),
            _binary(logits.marks, marks, batch["consonants_known"][..., None] | near),
            _binary(
                (logits.features + self._feature_prior)[near],
                self._features[batch["marked_phone"][near].long()] == 1,
                marks[near][:, None],
            )
            / 2,
        ]
        return torch.stack(losses) * torch.tensor(list(WEIGHTS.values())) / known.numel()

    def _wanted_qualities(self, batch: Batch) -> Tensor:
        wanted = self._qualities[batch["phone"].long()]
        wanted[..., QUALITIES.index("reduced")] = batch["reduced"]
        return wanted


def _signs(names: tuple[str, ...], of_vowels: bool) -> Tensor:
    """By a phone's number and a feature: 1, 0 or UNKNOWN."""
    signs = torch.full((256, len(names)), UNKNOWN, dtype=torch.uint8)
    for number, segment in enumerate(SEGMENTS):
        if (segment.manner == "vowel") == of_vowels:
            signs[number] = torch.tensor([segment.features.get(name, UNKNOWN) for name in names])
    return signs


def as_batch(chunks: np.ndarray) -> Batch:
    """(frames, scenes, …) for each field."""
    return {
        name: torch.from_numpy(chunks[name].swapaxes(0, 1).copy())
        for name in chunks.dtype.names or ()
    }


def one_mark_loss(logits: Tensor, vowel: Tensor, merit: Tensor, known: Tensor) -> Tensor:
    """The negative log-likelihood of exactly one mark in each vowel and none elsewhere.

    Frames are marked independently. The chance of a mark at t and no other is e^logit[t] times
    the chance of none at all, so the sum over a vowel's frames is short. Unlike a target curve,
    this leaves the network free to mark the frame that it is surest of, and makes it mark once.
    """
    cut = (vowel > 0) & ((vowel == vowel[0]) | (vowel == vowel[-1]))  # by the chunk's ends
    none = (functional.softplus(logits) * (known & ~cut)).sum()
    vowel = vowel * (known & ~cut)
    totals = torch.zeros(256, vowel.shape[1])
    odds = totals.scatter_add(0, vowel, merit * logits.clamp(max=20).exp())[1:]
    present = totals.scatter_add(0, vowel, torch.ones_like(merit))[1:] > 0
    return none - (odds[present] + UNSPOKEN).log().sum()


def hindsight_loss(logits: Tensor, nucleus: Tensor, in_vowel: Tensor, known: Tensor) -> Tensor:
    """Whether the network's own last two peaks were in vowels, given what followed."""
    frames = torch.arange(len(nucleus))[:, None]
    neighbours = torch.maximum(nucleus.roll(1, 0), nucleus.roll(-1, 0))
    peaks = (nucleus > neighbours.clamp(min=NOTABLE_PEAK)) * frames  # 0 stands for none
    last = functional.pad(peaks.cummax(0).values, (0, 0, 1, -1))
    losses = [
        _binary(logit, in_vowel.gather(0, at), known & (at > 0) & (frames - at <= FRAMES_WAITED))
        for logit, at in zip(logits.unbind(2), (last, last.gather(0, last)), strict=True)
    ]
    return losses[0] + losses[1]


def _binary(logits: Tensor, wanted: Tensor, weight: Tensor) -> Tensor:
    return (weight * (functional.softplus(logits) - wanted * logits)).sum()


def _phone(logits: Tensor, wanted: Tensor) -> Tensor:
    return 2 * functional.cross_entropy(
        logits.flatten(0, 1),
        wanted[::2].flatten().long(),
        ignore_index=UNKNOWN,
        reduction="sum",
    )


def _prior(plus: Tensor, weight: Tensor) -> Tensor:
    """0 where a feature is all but constant, as voicing is in nasals."""
    share = (plus * weight).sum((0, 1)) / weight.sum((0, 1))
    return torch.where((share > 0.005) & (share < 0.995), share.logit(), 0)
