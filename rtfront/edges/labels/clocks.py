"""Lays a TextGrid's times on its sound: by their lengths, or else where the labels fit."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from rtfront.analysis.sound.hearing import Hearing
from rtfront.analysis.sound.label_fit import NEAR, best_fit
from rtfront.edges.audio.decoder import Sound
from rtfront.edges.audio.sound import open_sound
from rtfront.edges.audio.stated_length import mp3_header
from rtfront.edges.labels.textgrids import TextGrid
from rtfront.errors import InputError

# Aligners round a sound's length to their frames, and may drop the last few.
_ROUNDING = 0.1 + 1e-6
# Labels that fit as well this much earlier or later still say where they belong.
_MOST_LEEWAY = 0.075
# Where the length is all that tells two clocks apart, it must be this near.
_EXTRACT_ROUNDING, _MP3_ROUNDING = 0.02, 0.0051
# The samples by which every MP3 decoder is late, and those that Praat drops from any MP3.
_DECODER_DELAY, _PRAAT_DROPS = 529, 625


def sound_offset(
    grid: TextGrid,
    sound: Sound,
    hearing: Callable[[], Hearing],
    vowels: np.ndarray,
    phones: np.ndarray,
) -> float:
    """The seconds to add to the TextGrid's times to get the sound's.

    `vowels` and `phones` have the start and the end of a label in each row.
    """
    duration = sound.frames / sound.samplerate
    left_over = duration - grid.end
    if (offset := offset_by_length(grid, sound)) is not None:
        return offset
    if abs(left_over) < NEAR or not len(phones):
        return 0.0
    # The two share their clock, or their start, or their end.
    fit = best_fit(hearing(), vowels, phones, [0.0, -grid.start, round(left_over, 9)])
    # One that ends with its last label says nothing of the sound's length, so it leaves no doubt.
    is_told = fit.leeway <= _MOST_LEEWAY or (not fit.offset and grid.end - phones.max() < NEAR)
    is_told |= not fit.offset and abs(left_over) <= _MOST_LEEWAY
    ends = phones.min() + fit.offset, phones.max() + fit.offset
    is_inside = ends[0] >= -_ROUNDING and ends[1] <= duration + _ROUNDING
    if fit.holds and is_inside and is_told:
        return fit.offset
    span = f" (from {grid.start:g} to {grid.end:g} s)" if grid.start else ""
    raise InputError(
        f"{grid.path} lasts {grid.end - grid.start:g} s{span}, but {sound.path} lasts "
        f"{duration:g} s, and its labels don't clearly fit at either end. Check that they belong "
        f"together. Then give the seconds to add to the labels' times, perhaps --offset "
        f"{fit.offset:.2f}."
    )


def offset_by_length(grid: TextGrid, sound: Sound) -> float | None:
    """The offset if the TextGrid's length shows that it has a clock of Praat's."""
    duration = sound.frames / sound.samplerate
    # Praat can keep the times of a part that it extracts, but a sound file always starts at 0.
    left_over, as_extract = abs(duration - grid.end), abs(grid.end - grid.start - duration)
    if grid.start and as_extract <= _EXTRACT_ROUNDING and as_extract < left_over:
        return -grid.start
    return _as_praat_has_an_mp3(grid, sound) if left_over > _MP3_ROUNDING else None


def _as_praat_has_an_mp3(grid: TextGrid, sound: Sound) -> float | None:
    """The offset if Praat made the TextGrid on this MP3, or on the one that this was made from."""
    if sound.path.suffix.lower() == ".mp3":
        return _praat_offset(grid, sound)
    with suppress(InputError), open_sound(sound.path.with_suffix(".mp3")) as mp3:
        if abs(mp3.frames / mp3.samplerate - sound.frames / sound.samplerate) < _MP3_ROUNDING:
            return _praat_offset(grid, mp3)
    return None


def _praat_offset(grid: TextGrid, sound: Sound) -> float | None:
    """Praat starts an MP3 at another sample than other programs, and gives it another length."""
    rate = sound.samplerate
    packet = 1152 if rate >= 32000 else 576
    with sound.path.open("rb") as file:
        header = mp3_header(file)
    # Praat plays the header as a packet of silence, and may miss the last packet.
    whole = (header.mpeg_frames + 1) * packet if header else sound.frames
    skipped = packet + header.encoder_delay + _DECODER_DELAY if header else 0
    lengths = [(whole - missed - _PRAAT_DROPS) / rate for missed in (0, packet)]
    if any(abs(length - grid.end) <= _MP3_ROUNDING for length in lengths):
        return round((_PRAAT_DROPS - skipped) / rate, 9)
    return None
