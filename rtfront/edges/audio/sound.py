"""Reads sound files. Whatever is wrong with one becomes an `InputError` that names it."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from rtfront.analysis.samples import MAX_SAMPLE
from rtfront.edges.audio.truncation import is_cut_short, is_joined, outlasts_its_estimate
from rtfront.errors import InputError

Samples = NDArray[np.float32]

_BLOCK_SAMPLES = 1 << 18
# What libsndfile reports for a FLAC file that was written to a pipe.
_UNKNOWN_FRAMES = 2**63 - 1


class _SoundFile(soundfile.SoundFile):
    _full_scale = 1.0
    _counted_frames: int | None = None
    _unread = True

    @property
    def frames(self) -> int:
        return super().frames if self._counted_frames is None else self._counted_frames

    def survey(self) -> None:
        """Reads the file through where its header leaves its length or its scale open."""
        if self.frames != _UNKNOWN_FRAMES and self.subtype not in ("FLOAT", "DOUBLE"):
            return
        frames, peak = 0, 0.0
        for block in read_blocks(self):
            frames += len(block)
            peak = max(peak, block.max(), -block.min())
        self.seek(0)
        self._counted_frames = frames
        if peak > MAX_SAMPLE:  # integer PCM that was saved as float without scaling
            self._full_scale = next((2.0**n for n in (7, 15, 23) if peak <= 2 << n), 2.0**31)

    def read(self, *arguments: Any, **keywords: Any) -> Any:
        self._unread = False
        samples = super().read(*arguments, **keywords)
        return samples if self._full_scale == 1 else samples / self._full_scale

    def seek(self, frames: int, whence: int = os.SEEK_SET) -> int:
        if self._unread and frames == 0 and not self.seekable():  # a pipe, or GSM in a WAV file
            return 0
        # soundfile seeks after each read to where it already is, which resets the MP3 decoder and
        # garbles the start of the next block.
        if whence == os.SEEK_SET and frames == self.tell():
            return frames
        return int(super().seek(frames, whence))


@contextmanager
def open_sound(path: str | os.PathLike[str]) -> Iterator[soundfile.SoundFile]:
    """Opens a sound file. A failure to decode it inside the `with` is an `InputError` too."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a sound file.")
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path} may not be read. Check its permissions.")
    if path.is_file() and path.stat().st_size == 0:
        raise InputError(f"{path} is empty. Record or copy it again.")
    try:
        # As bytes, since soundfile can't encode a name that is not UTF-8.
        sound = _SoundFile(path if os.name == "nt" else os.fsencode(path))
    except (soundfile.SoundFileError, TypeError):  # TypeError: .raw, which has no header
        raise InputError(
            f"{path} is not sound in a format that rtfront reads. Convert it: {_ffmpeg(path)}"
        ) from None
    with sound:
        try:
            if path.is_file():  # a pipe can be read only once
                _check(path, sound)
                sound.survey()
            yield sound
        except soundfile.SoundFileError:
            raise _damaged(path) from None


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Puts the file's name before what analysis has to say about its samples."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_blocks(sound: soundfile.SoundFile, frames: int | None = None) -> Iterator[Samples]:
    """The rest of the sound as (frames, channels) blocks, by default of a megabyte each."""
    frames = frames or _BLOCK_SAMPLES // sound.channels
    while len(block := sound.read(frames, dtype="float32", always_2d=True)):
        yield block


def read_span(sound: soundfile.SoundFile, start: float, end: float) -> Samples:
    """The (frames, channels) from `start` to `end` seconds, as far as the sound has them."""
    first, last = (min(max(round(t * sound.samplerate), 0), sound.frames) for t in (start, end))
    if sound.format in ("MP3", "OGG"):  # after a seek, their decoders give wrong samples
        return next(read_spans(sound, [(first, last)]))
    sound.seek(first)
    return sound.read(max(last - first, 0), dtype="float32", always_2d=True)


def read_spans(sound: soundfile.SoundFile, spans: Iterable[tuple[int, int]]) -> Iterator[Samples]:
    """Many spans in one pass. Each is (first frame, frame after the last), sorted by the first."""
    sound.seek(0)
    blocks = read_blocks(sound)
    held, origin = np.empty((0, sound.channels), np.float32), 0
    for first, last in spans:
        while origin + len(held) < last and (block := next(blocks, None)) is not None:
            passed = min(first - origin, len(held))
            held, origin = np.concatenate([held[passed:], block]), origin + passed
        yield held[first - origin : last - origin]


def _check(path: Path, sound: soundfile.SoundFile) -> None:
    if is_cut_short(path, sound):
        raise _damaged(path)
    if sound.frames == 0:
        raise InputError(
            f"{path} holds no sound. If its recorder stopped early, try: {_ffmpeg(path)}"
        )
    if is_joined(path, sound):
        raise InputError(
            f"{path} is several recordings joined, and can't be read past the first. "
            f"Convert it: {_ffmpeg(path)}"
        )
    if outlasts_its_estimate(path, sound):
        raise InputError(
            f"{path} does not state its length, and can't be read to its end. "
            f"Convert it: {_ffmpeg(path)}"
        )


def _damaged(path: Path) -> InputError:
    return InputError(
        f"{path} is cut short or damaged. Copy it again, or keep what is left: {_ffmpeg(path)}"
    )


def _ffmpeg(path: Path) -> str:
    target = path.with_suffix(".wav")  # the same stem still pairs with its TextGrid
    if target.exists():
        target = path.with_name(f"{path.stem}-converted.wav")
    return f"ffmpeg -i {_quoted(path)} {_quoted(target)}"


def _quoted(path: Path) -> str:
    # A Unix shell obeys these even between double quotes.
    text = str(path) if os.name == "nt" else re.sub(r'(["$`\\])', r"\\\1", str(path))
    return f'"{text}"'
