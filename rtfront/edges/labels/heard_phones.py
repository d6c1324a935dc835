"""What the sound says of labelled phones: their channel, and how like a vowel they are."""

from collections.abc import Callable, Collection

import numpy as np

from rtfront.analysis.sound.channels import vowel_channels
from rtfront.analysis.sound.hearing import Hearing, means
from rtfront.edges.labels.alphabets import SPARE_LETTERS
from rtfront.edges.labels.labelled_phones import LabelledPhone, spans


def own_channels(
    hearing: Hearing, phones: list[LabelledPhone], vowels: list[LabelledPhone], offset: float
) -> dict[LabelledPhone, int]:
    """A consonant has the channel of its tier's nearest vowel."""
    names = sorted({phone.speaker for phone in phones})
    tiers = [[phone for phone in phones if phone.speaker == name] for name in names]
    judged = [
        spans([vowel for vowel in vowels if vowel.speaker == name] or tier)
        for name, tier in zip(names, tiers, strict=True)
    ]
    chosen = vowel_channels(hearing, [times + offset for times in judged])
    found: dict[LabelledPhone, int] = {}
    for tier, times, channels in zip(tiers, judged, chosen, strict=True):
        between = (times[:-1, 1] + times[1:, 0]) / 2
        nearest = np.searchsorted(between, spans(tier).mean(axis=1))
        found |= zip(tier, channels[nearest].tolist(), strict=True)
    return found


def vowel_likeness(
    hearing: Callable[[], Hearing],
    phones: list[LabelledPhone],
    vowels: Collection[str],
    offset: float,
) -> dict[str, tuple[float, int]]:
    """For each label, the sum of its tokens' probabilities of a vowel, and their count.

    Beside one of `vowels`, a consonant's letter is a consonant, however it sounds.
    """
    likeness, labels = np.zeros(len(phones)), [phone.label for phone in phones]
    in_doubt = [
        p.label not in SPARE_LETTERS or (p.previous not in vowels and p.next not in vowels)
        for p in phones
    ]
    if any(in_doubt):
        middles = spans(phones) @ [[0.75, 0.25], [0.25, 0.75]] + offset
        likeness = means(hearing().vowel.max(axis=1), middles) * in_doubt
    names, which, counts = np.unique(labels, return_inverse=True, return_counts=True)
    sums = zip(np.bincount(which, likeness).tolist(), counts.tolist(), strict=True)
    return dict(zip(names.tolist(), sums, strict=True))
