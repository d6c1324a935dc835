"""Cuts out the sound on which each point of a labelled vowel is measured."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import soundfile

from rtfront.analysis.formants.segments import LONGEST_POINT, point_seconds
from rtfront.analysis.samples import as_block, check_rate
from rtfront.edges.audio.sound import Samples, read_spans
from rtfront.edges.labels.labelled_vowels import Vowel
from rtfront.edges.labels.textgrids import TextGrid
from rtfront.errors import InputError

# Aligners round times to their frames, so a last interval may lie just after the sound.
_OVERHANG = 0.1


def windows_at(
    sound: soundfile.SoundFile,
    vowels: list[Vowel],
    points: Sequence[float],
    origin: float,
    channel: int | None,
) -> Iterator[tuple[Vowel, float, Samples]]:
    """The sound around each point of each vowel."""
    rate = check_rate(sound.samplerate)
    margin = math.ceil(LONGEST_POINT * rate)
    bounds = [
        (
            max(round((vowel.start - origin) * rate), 0),
            max(round((vowel.end - origin) * rate), 0),
        )
        for vowel in vowels
    ]
    channels = _channel_of_each_speaker(sound, vowels, bounds) if channel is None else {}
    spans = [(max(min(first, sound.frames) - margin, 0), last + margin) for first, last in bounds]
    for vowel, (first, _), span in zip(vowels, spans, read_spans(sound, spans), strict=True):
        samples = as_block(span, channels.get(vowel.speaker, channel))
        for point in points:
            time = point_time(vowel, point)
            length = round(point_seconds(vowel.start, vowel.end, time) * rate)
            at = round((time - origin) * rate) - length // 2 - first
            if at < len(samples):  # or there is nothing to measure
                at = max(min(at, len(samples) - length), 0)
            # A copy, so that a batch of windows doesn't keep all their blocks alive.
            yield vowel, point, samples[at : at + length].copy()


def find_origin(grid: TextGrid, vowels: list[Vowel], sound: Path, duration: float) -> float:
    """The TextGrid's time of the sound's first sample."""
    # Praat can keep the times of a part that it extracts, but a sound file always starts at 0.
    origin = grid.start if abs(grid.end - grid.start - duration) < 0.001 else 0.0
    last = max((vowel.start for vowel in vowels), default=origin)
    if not last - origin <= duration + _OVERHANG:
        raise InputError(
            f"{grid.path} has a vowel at {last:g} s, but {sound} lasts {duration:g} s. "
            "Check that they belong together."
        )
    return origin


def _channel_of_each_speaker(
    sound: soundfile.SoundFile, vowels: list[Vowel], spans: list[tuple[int, int]]
) -> dict[str, int]:
    """Where speakers have a microphone each, the loudest may be the other's in an overlap."""
    if sound.channels == 1 or len({vowel.speaker for vowel in vowels}) < 2:
        return {}
    levels: dict[str, Samples] = defaultdict(lambda: np.zeros(sound.channels, np.float32))
    for vowel, span in zip(vowels, read_spans(sound, spans), strict=True):
        if len(span):
            # Logarithms, so that a few overlaps with a louder speaker don't decide.
            levels[vowel.speaker] += np.log(span.var(axis=0) + 1e-10)
    return {speaker: int(level.argmax()) for speaker, level in levels.items()}


def point_time(vowel: Vowel, point: float) -> float:
    return round(vowel.start + (vowel.end - vowel.start) * point / 100, 9)
