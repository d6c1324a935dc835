"""Tells whose microphone each channel of a recording is, whatever the channels' gains."""

from collections.abc import Mapping, Sequence
from itertools import combinations, permutations

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.segment import is_tone
from rtfront.analysis.sound.hearing import STEP, Hearing, hear, means
from rtfront.analysis.sound.samples import as_block, to_mono

# dB by which the balance of two channels moves between two people. One person's moves less.
_APART = 12.0
# dB under a channel's loudest vowels, down to which its vowels are loud.
_LOUD = 15.0
# dB under them, below which all is alike: digital silence tells no more than hiss does.
_QUIET = 50.0
# dB over another person's bleed, from which a vowel is said across theirs.
_ABOVE_BLEED = 12.0
# Seconds. Only a channel that has a vowel so near can be what another one hears.
_NEAR = 0.3


def to_speech(samples: ArrayLike, rate: int, channel: int | None = None) -> np.ndarray:
    """A segment as one float32 channel: the one asked for, or else the loudest that has speech."""
    block = as_block(samples, channel)
    if block.shape[1] == 1 or not len(block):
        return block[:, 0]
    # The network needs more than a point's worth of sound.
    hearing = hear([block] * (1 + rate // 5 // len(block)), rate)
    spoken = (hearing.vowel * hearing.relief).sum(axis=0)
    spoken[[is_tone(np.ascontiguousarray(own), rate // 8000) for own in block.T]] = 0
    # Where no channel has a trace of a vowel, as in a fricative, all of them count.
    return to_mono(block[:, spoken >= spoken.max() / 2 - 0.1])


def microphones(hearing: Hearing) -> list[int]:
    """The best channel of each person who has one of their own. There is at least one."""
    vowel, speech, _, relief, clipped = hearing
    level, top, loud = _levels(hearing)
    # Where a microphone is loud, it has as much of a vowel as any channel has.
    spoken = vowel * relief
    share = (spoken * loud).sum(axis=0) / (spoken.max(axis=1) @ loud + 1)
    # Noise and a room's echoes both fill the dips between syllables, so those are deepest on the
    # nearest microphone. The level and clipping decide between channels that are otherwise alike,
    # as where a recorder keeps a quieter copy for safety.
    talking = speech.max(axis=1) >= min(speech.max(), 0.5)
    depth = np.minimum(top - np.percentile(level[talking], 15, axis=0), 40)
    quality = depth + 20 * share + top / 5 - 10 * (clipped > 1e-3)
    found: list[int] = []
    for channel in np.argsort(-quality, kind="stable").tolist():
        has_speech = share[channel] >= share.max() / 2
        if has_speech and all(_balance(level, loud, channel, c)[1] > _APART / 2 for c in found):
            found.append(channel)
    return sorted(found)


def vowel_channels(hearing: Hearing, tiers: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The channel of each vowel. A tier is an array of its vowels' starts and ends in seconds."""
    channels = np.array(microphones(hearing))
    if len(channels) == 1:
        return [channels.repeat(len(spans)) for spans in tiers]
    level, _, loud = _levels(hearing)
    # About 1 where a microphone's own speaker is alone, and -1 where another one is.
    nearness = np.full((len(channels), len(loud)), 1.0)
    for one, other in combinations(range(len(channels)), 2):
        balance, reach = _balance(level, loud, channels[one], channels[other])
        nearness[one] = np.minimum(nearness[one], balance / reach)
        nearness[other] = np.minimum(nearness[other], -balance / reach)
    alone = (nearness > 0.5) & loud.T[channels]
    scores = [np.array([means(near, spans) for near in nearness]) for spans in tiers]
    homes = [np.bincount(score.argmax(axis=0), minlength=1).argmax() for score in scores]
    found = []
    for spans, score, home in zip(tiers, scores, homes, strict=True):
        # Somebody who only talks across a tier's speaker, or has a tier too, is not in this one.
        labelled = [means(own, spans) @ np.diff(spans)[:, 0] / (own.sum() + 1) for own in alone]
        is_in = [
            n == home or (n not in homes and share > labelled[home] / 4)
            for n, share in enumerate(labelled)
        ]
        found.append(channels[is_in][score[is_in].argmax(axis=0)])
    return found


def own_vowels(hearing: Hearing, times: Mapping[int, np.ndarray]) -> dict[int, np.ndarray]:
    """Which of the vowels that each microphone hears, at these times, are its own speaker's."""
    level, _, loud = _levels(hearing)
    own = {channel: np.ones(len(its), bool) for channel, its in times.items()}
    for one, other in permutations(times, 2):
        balance, reach = _balance(level, loud, one, other)
        leaning = means(balance, np.add.outer(times[one], [-0.025, 0.025]))
        first, stop = times[other].searchsorted([times[one] - _NEAR, times[one] + _NEAR])
        own[one] &= (leaning > min(_ABOVE_BLEED - reach, 0)) | (first == stop)
    return own


def _levels(hearing: Hearing) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each frame's level, that of each channel's loudest vowels, and the frames of loud ones."""
    is_vowel = hearing.vowel > 0.5
    pairs = zip(hearing.level.T, is_vowel.T, strict=True)
    top = np.array([np.percentile(level[at] if at.any() else level, 99) for level, at in pairs])
    return np.maximum(hearing.level, top - _QUIET), top, is_vowel & (hearing.level > top - _LOUD)


def _balance(level: np.ndarray, loud: np.ndarray, one: int, other: int) -> tuple[np.ndarray, float]:
    """The dB by which each frame leans toward `one`, and how far vowels usually lean either way."""
    # Over a quarter of a second, or a far microphone would seem to own the echo of each vowel.
    own, others = (
        np.convolve(10 ** (level[:, c] / 10.0), np.ones(25))[12:-12] for c in (one, other)
    )
    heard = 10 * np.log10((own + 1e-20) / (others + 1e-20))[loud[:, one] | loud[:, other]]
    balance = level[:, one] - level[:, other]
    # The most that any vowel leans, which a few frames at a sound's edge don't show.
    edge = min(round(0.05 / STEP), len(heard) // 2)
    if not edge:
        return balance, 0.0
    heard.sort()
    # The third in the middle is where both speak at once.
    under, over = np.linspace(heard[edge - 1], heard[-edge], 4)[1:3]
    low, high = np.median(heard[heard <= under]), np.median(heard[heard >= over])
    return balance - (low + high) / 2, float(high - low) / 2
