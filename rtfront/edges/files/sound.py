"""Reads sound files. Whatever is wrong with one becomes an `InputError` that names it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from rtfront.errors import InputError

Samples = NDArray[np.float32]

_BLOCK_SAMPLES = 1 << 18
# libsndfile opens a file that was cut short, and says so only in its log.
_SHORT_CHUNK = re.compile(
    r"^\s*(?:data|SSND|riff|Riff size|Data Size)\s*: (\d+) \(should be (\d+)\)", re.MULTILINE
)
_SHORT_OGG = re.compile(r"lacks an end-of-stream bit.*Junk after the last page", re.DOTALL)
# A program that writes to a pipe can't know the length, and declares at least this many bytes.
_UNKNOWN_LENGTH = 0x7F00_0000


class _SoundFile(soundfile.SoundFile):
    def seek(self, frames: int, whence: int = os.SEEK_SET) -> int:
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
        sound = _SoundFile(path)
    except (soundfile.SoundFileError, TypeError):  # TypeError: .raw, which has no header
        raise InputError(
            f"{path} is not sound in a format that rtfront reads. Convert it: {_ffmpeg(path)}"
        ) from None
    with sound:
        if _is_cut_short(sound):
            raise _damaged(path)
        if sound.frames == 0:
            raise InputError(
                f"{path} holds no sound. If its recorder stopped early, try: {_ffmpeg(path)}"
            )
        try:
            yield sound
        except soundfile.SoundFileError:
            raise _damaged(path) from None


def read_blocks(sound: soundfile.SoundFile, frames: int | None = None) -> Iterator[Samples]:
    """The rest of the sound as (frames, channels) blocks, by default of a megabyte each."""
    frames = frames or _BLOCK_SAMPLES // sound.channels
    while len(block := sound.read(frames, dtype="float32", always_2d=True)):
        yield block


def read_span(sound: soundfile.SoundFile, start: float, end: float) -> Samples:
    """The (frames, channels) from `start` to `end` seconds, as far as the sound has them."""
    first, last = (min(max(round(t * sound.samplerate), 0), sound.frames) for t in (start, end))
    sound.seek(first)
    return sound.read(max(last - first, 0), dtype="float32", always_2d=True)


def _is_cut_short(sound: soundfile.SoundFile) -> bool:
    log = sound.extra_info
    sizes = ((int(declared), int(found)) for declared, found in _SHORT_CHUNK.findall(log))
    # Some writers count the header as data, so a few missing bytes are no sign of loss.
    short = any(found + 128 < declared < _UNKNOWN_LENGTH for declared, found in sizes)
    return short or bool(_SHORT_OGG.search(log))


def _damaged(path: Path) -> InputError:
    return InputError(
        f"{path} is cut short or damaged. Copy it again, or keep what is left: {_ffmpeg(path)}"
    )


def _ffmpeg(path: Path) -> str:
    return f'ffmpeg -i "{path}" "{path.with_name(path.stem + "-converted.wav")}"'
