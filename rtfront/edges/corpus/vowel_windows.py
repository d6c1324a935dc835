"""Cuts out the sound of labelled vowels, and measures each one's points and track on it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rtfront.analysis.events import Formants
from rtfront.analysis.formants.estimate import estimate_many
from rtfront.analysis.formants.model import load_model
from rtfront.analysis.formants.segments import LONGEST_POINT, point_seconds
from rtfront.analysis.sound.resampling import to_working_rate
from rtfront.analysis.sound.samples import as_block, to_mono
from rtfront.analysis.statistics.doubt import PROBES, jumps
from rtfront.analysis.statistics.trajectories import Track, frame_shares, track_many, windows_around
from rtfront.edges.audio.decoder import Samples, Sound
from rtfront.edges.audio.sound import read_spans
from rtfront.edges.labels.labelled_phones import LabelledPhone

_WINDOWS_A_BATCH = 512
_PROBE_SHARES = np.array(PROBES) / 100


class PhoneSound(NamedTuple):
    """One channel of a phone, and of a little on either side."""

    phone: LabelledPhone
    samples: Samples
    first: int  # the number of its first sample in the recording
    offset: float  # turns the phone's times into the recording's


class MeasuredVowel(NamedTuple):
    vowel: LabelledPhone
    points: list[Formants | None]
    jumps: list[list[float]]  # of F1 to F3 at each point
    track: Track  # with no frames unless it was asked for


def phone_sounds(
    sound: Sound,
    phones: list[LabelledPhone],
    offset: float,
    channels: Mapping[LabelledPhone, int],
    seconds_beside: float = LONGEST_POINT,
) -> Iterator[PhoneSound]:
    rate = sound.samplerate
    margin = math.ceil(seconds_beside * rate)
    spans = [
        (
            max(min(round((phone.start + offset) * rate), sound.frames) - margin, 0),
            max(round((phone.end + offset) * rate), 0) + margin,
        )
        for phone in phones
    ]
    for phone, (first, _), span in zip(phones, spans, read_spans(sound, spans), strict=True):
        yield PhoneSound(phone, as_block(span, channels[phone]), first, offset)


def measure_vowels(
    sounds: Iterable[PhoneSound],
    rate: int,
    points: Sequence[float],
    tracked: bool,
    model: Path | None,
) -> Iterator[list[MeasuredVowel]]:
    """In batches, which share calls of the network."""
    for vowels, segments, windows in _batches(sounds, rate, points, tracked):
        estimates = estimate_many(segments, rate, model=model)
        found = [each if isinstance(each, Formants) else None for each in estimates]
        tracks = track_many(load_model(model), windows, rate)
        hertz = np.array([(f.f1, f.f2, f.f3) if f else [None] * 3 for f in found], float)
        probes = np.repeat([t.hertz[: len(PROBES), :3] for t in tracks], len(points), axis=0)
        leaps = jumps(hertz, np.tile(points, len(vowels)), probes).tolist()
        rows = (slice(n * len(points), (n + 1) * len(points)) for n in range(len(vowels)))
        yield [
            MeasuredVowel(vowel, found[own], leaps[own], Track(*(t[len(PROBES) :] for t in track)))
            for vowel, own, track in zip(vowels, rows, tracks, strict=True)
        ]


def _batches(
    sounds: Iterable[PhoneSound], rate: int, points: Sequence[float], tracked: bool
) -> Iterator[tuple[list[LabelledPhone], list[Samples], list[np.ndarray]]]:
    """Vowels, the segments of their points, and for each the windows of its probes and frames."""
    segments: list[Samples]
    vowels, segments, windows, count = [], [], [], 0
    for sound in sounds:
        vowel, seconds = sound.phone, sound.phone.end - sound.phone.start
        shares = np.append(_PROBE_SHARES, frame_shares(seconds)) if tracked else _PROBE_SHARES
        times = vowel.start + sound.offset - sound.first / rate + shares * seconds
        mono = to_working_rate(to_mono(sound.samples), rate)
        vowels.append(vowel)
        segments += (_segment(sound, point, rate) for point in points)
        windows.append(windows_around(mono, times, seconds))
        if (count := count + len(points) + len(shares)) >= _WINDOWS_A_BATCH:
            yield vowels, segments, windows
            vowels, segments, windows, count = [], [], [], 0
    if vowels:
        yield vowels, segments, windows


def _segment(sound: PhoneSound, point: float, rate: int) -> Samples:
    vowel, samples, first, offset = sound
    time = point_time(vowel, point)
    length = round(point_seconds(vowel.start, vowel.end, time) * rate)
    at = round((time + offset) * rate) - length // 2 - first
    if at < len(samples):  # or there is nothing to measure
        at = max(min(at, len(samples) - length), 0)
    # A copy, so that a batch of segments doesn't keep all their blocks alive.
    return samples[at : at + length].copy()


def point_time(vowel: LabelledPhone, point: float) -> float:
    return round(vowel.start + (vowel.end - vowel.start) * point / 100, 9)
