"""Cuts out the sound on which each point of a labelled vowel is measured."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from rtfront.analysis import channels
from rtfront.analysis.formants.segments import LONGEST_POINT, point_seconds
from rtfront.analysis.samples import as_block
from rtfront.edges.audio.decoder import Samples, Sound
from rtfront.edges.audio.sound import read_blocks, read_spans
from rtfront.edges.labels.labelled_vowels import Vowel


def windows_at(
    sound: Sound,
    vowels: list[Vowel],
    points: Sequence[float],
    offset: float,
    channel_of: Mapping[str, int],
) -> Iterator[tuple[Vowel, float, Samples]]:
    """The sound around each point of each vowel. `offset` turns their times into the sound's."""
    rate = sound.samplerate
    margin = math.ceil(LONGEST_POINT * rate)
    spans = [
        (
            max(min(round((vowel.start + offset) * rate), sound.frames) - margin, 0),
            max(round((vowel.end + offset) * rate), 0) + margin,
        )
        for vowel in vowels
    ]
    for vowel, (first, _), span in zip(vowels, spans, read_spans(sound, spans), strict=True):
        samples = as_block(span, channel_of[vowel.speaker])
        for point in points:
            time = point_time(vowel, point)
            length = round(point_seconds(vowel.start, vowel.end, time) * rate)
            at = round((time + offset) * rate) - length // 2 - first
            if at < len(samples):  # or there is nothing to measure
                at = max(min(at, len(samples) - length), 0)
            # A copy, so that a batch of windows doesn't keep all their blocks alive.
            yield vowel, point, samples[at : at + length].copy()


def channel_of_each_speaker(
    sound: Sound, vowels: list[Vowel], offset: float, channel: int | None
) -> dict[str, int]:
    """`channel` if it is given, or else the one that has the speaker's microphone."""
    speakers = {vowel.speaker for vowel in vowels}
    rate, length = sound.samplerate, channels.frame_length(sound.samplerate)
    if channel is not None or sound.channels == 1 or sound.frames < length:
        return dict.fromkeys(speakers, channel or 0)
    parts, glottal = [], channels.GlottalChannels(sound.channels, rate)
    for block in read_blocks(sound, max(sound.block_frames // length, 64) * length):
        parts.append(channels.levels(as_block(block), rate))
        glottal.hear(block)
    levels = np.concatenate(parts)

    def channel_of(speaker: str) -> int:
        middles = np.array([(v.start + v.end) / 2 for v in vowels if v.speaker == speaker])
        frames = ((middles + offset) * rate / length).astype(int).clip(0, len(levels) - 1)
        return channels.speakers_channel(levels, frames, glottal.found)

    return {speaker: channel_of(speaker) for speaker in speakers}


def point_time(vowel: Vowel, point: float) -> float:
    return round(vowel.start + (vowel.end - vowel.start) * point / 100, 9)
