"""Lays a TextGrid's times on its sound, or finds that the two are no pair."""

from contextlib import suppress

from rtfront.edges.audio.decoder import Sound
from rtfront.edges.audio.sound import open_sound
from rtfront.edges.audio.stated_length import mp3_header
from rtfront.edges.labels.alphabets import is_pause
from rtfront.edges.labels.textgrids import TextGrid
from rtfront.errors import InputError

# Aligners round a sound's length to their frames, and may drop the last few.
_ROUNDING = 0.1 + 1e-6
# Where the length is all that tells two clocks apart, it must be this near.
_EXTRACT_ROUNDING, _MP3_ROUNDING = 0.02, 0.0051
# The samples by which every MP3 decoder is late, and those that Praat drops from any MP3.
_DECODER_DELAY, _PRAAT_DROPS = 529, 625


def sound_offset(grid: TextGrid, sound: Sound) -> float:
    """The seconds to add to the TextGrid's times to get the sound's."""
    duration = sound.frames / sound.samplerate
    # Praat can keep the times of a part that it extracts, but a sound file always starts at 0.
    as_extract, as_whole = abs(grid.end - grid.start - duration), abs(grid.end - duration)
    if grid.start and as_extract <= _EXTRACT_ROUNDING and as_extract < as_whole:
        return -grid.start
    with suppress(InputError):
        if as_whole > _MP3_ROUNDING and sound.path.suffix.lower() != ".mp3":
            # The TextGrid may have been made on an MP3, of which this sound is a conversion.
            with open_sound(sound.path.with_suffix(".mp3")) as mp3:
                if abs(mp3.frames / mp3.samplerate - duration) < _MP3_ROUNDING:
                    return _mp3_offset(grid, mp3)
    if sound.path.suffix.lower() == ".mp3":
        return _mp3_offset(grid, sound)
    if as_whole > _ROUNDING and not (_spans_only_its_labels(grid) and grid.end < duration):
        span = f" (from {grid.start:g} to {grid.end:g} s)" if grid.start else ""
        raise InputError(
            f"{grid.path} lasts {grid.end - grid.start:g} s{span}, but {sound.path} lasts "
            f"{duration:g} s. Check that they belong together, and that neither was trimmed."
        )
    return 0.0


def _spans_only_its_labels(grid: TextGrid) -> bool:
    """As a script writes it that knows the labels' times, and not the sound's length."""
    spoken = [i for tier in grid.tiers for i in tier.intervals if not is_pause(i.label)]
    span = min((i.start for i in spoken), default=0), max((i.end for i in spoken), default=0)
    return grid.start > 0 and span == (grid.start, grid.end)


def _mp3_offset(grid: TextGrid, sound: Sound) -> float:
    """Praat starts an MP3 at another sample than other programs, and gives it another length."""
    rate = sound.samplerate
    packet = 1152 if rate >= 32000 else 576
    with sound.path.open("rb") as file:
        header = mp3_header(file)
    # Praat plays the header as a packet of silence, and may miss the last packet.
    whole = (header.mpeg_frames + 1) * packet if header else sound.frames
    skipped = packet + header.encoder_delay + _DECODER_DELAY if header else 0
    offsets = {whole - missed - _PRAAT_DROPS: _PRAAT_DROPS - skipped for missed in (0, packet)}
    offsets[sound.frames] = 0
    length = min(offsets, key=lambda length: abs(length / rate - grid.end))
    if abs(length / rate - grid.end) > _MP3_ROUNDING:
        raise InputError(
            f"{grid.path} lasts {grid.end:g} s, but {sound.path} lasts {sound.frames / rate:g} s. "
            "If they belong together, it is not known where the TextGrid's program started this "
            "MP3. Save the sound as WAV from that program, and measure the WAV."
        )
    return round(offsets[length] / rate, 9)
