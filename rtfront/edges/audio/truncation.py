"""Notices sound that would be lost in silence: libsndfile opens most files that were cut short."""

import mmap
import re
from pathlib import Path

import soundfile

# What libsndfile's log says of such a file.
_SHORT_CHUNK = re.compile(
    r"^\s*(?:data|SSND|riff|Riff size|Data Size)\s*: (\d+) \(should be (\d+)\)", re.MULTILINE
)
_SHORT_OGG = re.compile(r"lacks an end-of-stream bit.*Junk after the last page", re.DOTALL)
# A program that writes to a pipe can't know the length, and declares at least this many bytes.
_UNKNOWN_LENGTH = 0x7F00_0000
# Some writers count the header as data, so a few missing bytes are no sign of loss.
_SLACK = 128
_SPHERE_LENGTH = re.compile(rb"sample_count -i (\d+)")
_MP3_LENGTH = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)
# Tags may come before the first frame of an MP3 file, and after the last.
_MP3_HEAD_BYTES, _MP3_TAIL_BYTES = 1 << 20, 1 << 14
# The page that begins a stream. Streams that play together all begin in a file's first bytes.
_OGG_BEGINNING, _OGG_HEAD_BYTES = b"OggS\0\2", 512


def is_cut_short(path: Path, sound: soundfile.SoundFile) -> bool:
    if sound.format == "NIST":
        stated = _SPHERE_LENGTH.search(_head(path, 1024))
        # Writers disagree on whether the count is of one channel or of all.
        return stated is not None and int(stated[1]) > sound.frames * sound.channels
    if sound.format == "MP3":
        return _stated_bytes(path) > 1.01 * path.stat().st_size + _SLACK
    log = sound.extra_info
    sizes = ((int(declared), int(found)) for declared, found in _SHORT_CHUNK.findall(log))
    short = any(found + _SLACK < declared < _UNKNOWN_LENGTH for declared, found in sizes)
    return short or bool(_SHORT_OGG.search(log))


def outlasts_its_estimate(path: Path, sound: soundfile.SoundFile) -> bool:
    """Where an MP3 file states no length, libsndfile guesses one and reads no further."""
    if sound.format != "MP3" or _stated_bytes(path):
        return False
    with path.open("rb") as file, soundfile.SoundFile(file) as second:
        second.seek(second.frames)
        return path.stat().st_size - file.tell() > _MP3_TAIL_BYTES


def is_joined(path: Path, sound: soundfile.SoundFile) -> bool:
    """Of MP3 or Ogg files that were joined end to end, libsndfile reads only the first."""
    if sound.format == "OGG":
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return data.find(_OGG_BEGINNING, _OGG_HEAD_BYTES) >= 0
    if sound.format == "MP3" and (stated := _MP3_LENGTH.search(_head(path, _MP3_HEAD_BYTES))):
        return path.stat().st_size - stated.start() - int.from_bytes(stated[1]) > _MP3_TAIL_BYTES
    return False


def _stated_bytes(mp3: Path) -> int:
    stated = _MP3_LENGTH.search(_head(mp3, _MP3_HEAD_BYTES))
    return int.from_bytes(stated[1]) if stated else 0


def _head(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)
