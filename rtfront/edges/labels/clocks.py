"""Lays a TextGrid's times on its sound, or finds that the two are no pair."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from rtfront.analysis.sound.label_fit import NEAR, STEP, LabelFit, step_levels
from rtfront.analysis.sound.samples import as_block, check_rate
from rtfront.edges.audio.decoder import Sound
from rtfront.edges.audio.sound import naming, open_sound
from rtfront.edges.audio.stated_length import mp3_header
from rtfront.edges.labels.alphabets import is_pause
from rtfront.edges.labels.labelled_vowels import LabelledVowel
from rtfront.edges.labels.textgrids import TextGrid
from rtfront.errors import InputError

# Aligners round a sound's length to their frames, and may drop the last few.
_ROUNDING = 0.1 + 1e-6
# Where the length is all that tells two clocks apart, it must be this near.
_EXTRACT_ROUNDING, _MP3_ROUNDING = 0.02, 0.0051
# The share of the loud sound that may follow a TextGrid's end, such as a cough or a thank-you.
_MOST_LEFT_OVER = 0.1
# The samples by which every MP3 decoder is late, and those that Praat drops from any MP3.
_DECODER_DELAY, _PRAAT_DROPS = 529, 625


def sound_offset(grid: TextGrid, sound: Sound, vowels: Sequence[LabelledVowel]) -> float:
    """The seconds to add to the TextGrid's times to get the sound's.

    The lengths decide where they can. Otherwise the sound's level says where the vowels are.
    """
    duration = sound.frames / sound.samplerate
    # Praat can keep the times of a part that it extracts, but a sound file always starts at 0.
    left_over, as_extract = duration - grid.end, abs(grid.end - grid.start - duration)
    if grid.start and as_extract <= _EXTRACT_ROUNDING and as_extract < abs(left_over):
        return -grid.start
    if abs(left_over) > _MP3_ROUNDING and (offset := _as_made_on_an_mp3(grid, sound)) is not None:
        return offset
    if not vowels or max(abs(left_over), abs(grid.start)) < NEAR:
        return 0.0
    fit = _listen(sound, vowels)
    if fit.is_better_at(-grid.start):
        if as_extract <= _ROUNDING:
            return -grid.start
    elif abs(left_over) <= _ROUNDING:
        # What one of the two lacks may be missing at its start, and not at its end.
        if not fit.is_better_at(*np.linspace(0, left_over, 6)):
            return 0.0
    elif left_over > 0:
        covers_the_speech = fit.loud_share_after(grid.end) < _MOST_LEFT_OVER
        if _spans_only_its_labels(grid) or (covers_the_speech and fit.is_in_place(left_over)):
            return 0.0
    span = f" (from {grid.start:g} to {grid.end:g} s)" if grid.start else ""
    raise InputError(
        f"{grid.path} lasts {grid.end - grid.start:g} s{span}, but {sound.path} lasts "
        f"{duration:g} s, and the vowels may not be where they are labelled. Check that they "
        "belong together, and that neither was trimmed. Then give both one length in Praat."
    )


def _listen(sound: Sound, vowels: Sequence[LabelledVowel]) -> LabelFit:
    with naming(sound.path):
        step = round(STEP * check_rate(sound.samplerate))
        blocks = sound.blocks((sound.block_frames // step + 1) * step)
        levels = np.concatenate([step_levels(as_block(block), step) for block in blocks])
    return LabelFit(levels, step / sound.samplerate, [(v.start, v.end) for v in vowels])


def _spans_only_its_labels(grid: TextGrid) -> bool:
    """As a script writes it that knows the labels' times, and not the sound's length."""
    spoken = [i for tier in grid.tiers for i in tier.intervals if not is_pause(i.label)]
    span = min((i.start for i in spoken), default=0), max((i.end for i in spoken), default=0)
    return grid.start > 0 and span == (grid.start, grid.end)


def _as_made_on_an_mp3(grid: TextGrid, sound: Sound) -> float | None:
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
    # Shorter than any program makes the sound, it is an aligner's that ends early.
    if grid.end < min(*lengths, sound.frames / rate):
        return None
    raise InputError(
        f"{grid.path} lasts {grid.end:g} s, but {sound.path} lasts {sound.frames / rate:g} s. "
        "If they belong together, it is not known where the TextGrid's program started this "
        "MP3. Save the sound as WAV from that program, and measure the WAV."
    )
