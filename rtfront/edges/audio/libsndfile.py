"""Decodes WAV, FLAC, Ogg, MP3 and their like in this process, which is quick to start."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import soundfile

from rtfront.analysis.sound.samples import MAX_SAMPLE
from rtfront.edges.audio import stated_length
from rtfront.edges.audio.decoder import JOINED, Samples, Sound, damaged
from rtfront.edges.audio.stated_length import SLACK
from rtfront.errors import InputError

# What libsndfile reports for a FLAC file that was written to a pipe.
_UNKNOWN_FRAMES = 2**63 - 1
# Encoders differ by a packet in how they count.
_FRAMES_OF_SLACK = {"MP3": 1152, "OGG": 48}
# Older versions, which only Linux systems supply, close a descriptor that they fail to read. On
# Windows none can close one, so a duplicate would leak.
_CAN_BORROW = [*map(int, re.findall(r"\d+", soundfile.__libsndfile_version__))] >= [1, 2, 2]


class NeedsFfmpeg(Exception):
    """libsndfile can't read this file, or not all of it."""


class _Reader(soundfile.SoundFile):
    def seekable(self) -> bool:
        # Or soundfile stops at the stated length, and seeks after each read, which garbles MP3.
        return False


class _Tail(io.FileIO):
    """A file from one byte on."""

    start = 0

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return super().seek(offset + self.start * (whence == os.SEEK_SET), whence) - self.start

    def tell(self) -> int:
        return super().tell() - self.start


class LibsndfileSound(Sound):
    _unread: bool

    def __init__(self, path: Path, unstated: int | None) -> None:
        """`unstated` is where the samples start, if the header is wrong about their end."""
        self.path = path
        self._full_scale = 1.0
        self._stated_frames = 0
        self._reader: _Reader | None = None
        self._raw: dict[str, object] = {}
        with ExitStack() as stack:
            self._file = stack.enter_context(_Tail(path))
            stack.callback(lambda: self._reader and self._reader.close())
            try:
                reader = self._rewind()
            except soundfile.SoundFileError:
                raise NeedsFfmpeg from None
            if reader.subtype.startswith("MPEG") and reader.format != "MP3":
                raise NeedsFfmpeg  # inside WAV, libsndfile misjudges its length
            self.samplerate, self.channels = reader.samplerate, reader.channels
            self._format = reader.format
            if unstated:
                reader = self._ignore_header(reader, unstated)
            if self._file.seekable():
                self._survey(reader)
            else:  # a pipe can be read only once
                self.frames = reader.frames
            self._open = stack.pop_all()

    def close(self) -> None:
        self._open.close()

    def blocks(self, frames: int | None = None, first: int = 0) -> Iterator[Samples]:
        count = 0
        try:
            reader = self._reader if self._unread and self._reader else self._rewind()
            self._unread = False
            # After a seek, the decoders of MP3 and Ogg need time to settle.
            jump = first - (0 if self.seeks_exactly else self.samplerate)
            if jump > 0 and soundfile.SoundFile.seekable(reader):
                count = reader.seek(min(jump, self.frames - 1))
            while len(block := self._read(reader, frames or self.block_frames, count)):
                count += len(block)
                if count > first:
                    block = block[max(len(block) - (count - first), 0) :]
                    yield block if self._full_scale == 1 else block / self._full_scale
        except soundfile.SoundFileError:
            raise damaged(self.path) from None
        if count < self._stated_frames - _FRAMES_OF_SLACK.get(self._format, 0):
            raise damaged(self.path)
        if self._format in ("FLAC", "OGG") and self._file.seekable() and self._has_more(reader):
            raise damaged(self.path, JOINED)

    def _read(self, reader: _Reader, frames: int, count: int) -> Samples:
        if self._stated_frames:
            frames = min(frames, self._stated_frames - count)
        if reader.subtype == "PCM_16":  # NumPy converts it several times as fast
            pcm = reader.read(out=np.empty((frames, self.channels), np.int16))
            return pcm * np.float32(2**-15)
        return reader.read(out=np.empty((frames, self.channels), np.float32))

    def _has_more(self, reader: _Reader) -> bool:
        """Whether bytes are left that the decoder has not used."""
        try:
            reader.read(1)
        except soundfile.SoundFileError:  # they were in its buffer, and may be a tag
            if self._size == os.path.getsize(self.path):
                return True
        return self._size - self._file.tell() > SLACK

    def _rewind(self) -> _Reader:
        if self._reader:
            self._reader.close()
            self._file.seek(0)
        # Our own descriptor, or its duplicate, shows how far libsndfile has read.
        if self._raw:
            self._reader = _Reader(self._file, **self._raw)
        elif _CAN_BORROW:
            self._reader = _Reader(self._file.fileno(), closefd=False)
        else:
            self._reader = _Reader(os.dup(self._file.fileno()))
        self._unread = True
        return self._reader

    def _ignore_header(self, reader: _Reader, start: int) -> _Reader:
        if not soundfile.check_format("RAW", reader.subtype):
            raise NeedsFfmpeg
        self._file.start = start
        self._raw = {
            "format": "RAW",
            "subtype": reader.subtype,
            "endian": "BIG" if reader.endian == "BIG" else "LITTLE",
            "samplerate": self.samplerate,
            "channels": self.channels,
        }
        return self._rewind()

    def _survey(self, reader: _Reader) -> None:
        """Compares the header with the file, and reads it through where that leaves a doubt."""
        stated = reader.frames != _UNKNOWN_FRAMES
        with self.path.open("rb") as file:
            self._size = size = stated_length.size_without_tags(file, os.path.getsize(self.path))
            if self._format == "MP3":
                header = stated_length.mp3_header(file)
                if header and size > header.end + SLACK:
                    raise NeedsFfmpeg
                stated = header is not None  # or else libsndfile's length is a guess
            elif self._format == "OGG" and stated_length.ends_inside_an_ogg_page(file, size):
                raise damaged(self.path)
        plain = reader.subtype.startswith(("PCM", "FLOAT", "DOUBLE", "ULAW", "ALAW"))
        self.seeks_exactly = plain and self._format != "FLAC"
        if stated:
            self.frames = self._stated_frames = reader.frames
        if not stated or reader.subtype in ("FLOAT", "DOUBLE"):
            self._count_and_scale()
        if not stated and self._format == "MP3":
            with self.path.open("rb") as file:
                unbroken = stated_length.unbroken_mp3_frames(file, self.samplerate)
            if unbroken > self.frames + _FRAMES_OF_SLACK["MP3"]:
                raise NeedsFfmpeg  # libsndfile stopped at its guess
            # A recording may start or end inside a packet, and lose no time by it.
            if 0 < unbroken < self.frames - _FRAMES_OF_SLACK["MP3"]:
                raise damaged(self.path)
        if not self.frames:
            raise InputError(f"{self.path} holds no sound. Record or copy it again.")

    def _count_and_scale(self) -> None:
        self.frames, peak = 0, 0.0
        for block in self.blocks():
            self.frames += len(block)
            peak = max(peak, block.max(), -block.min())
        if self._format == "MP3" and self._size - self._file.tell() > SLACK:
            raise NeedsFfmpeg
        if peak > MAX_SAMPLE:  # integer PCM that was saved as float without scaling
            self._full_scale = next((2.0**n for n in (7, 15, 23) if peak <= 2 << n), 2.0**31)
