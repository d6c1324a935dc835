"""Decodes m4a, webm, video and the rest with FFmpeg.

It runs as a program of its own, since the builds that Python can link are under the GPL.
"""

import re
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from typing import IO

import numpy as np

from rtfront.edges.audio.decoder import Samples, Sound, damaged
from rtfront.edges.extras import missing_package
from rtfront.errors import InputError

# Not playlists, which would have FFmpeg open whatever they name.
_CONTAINERS = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dss,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,mxf,"
    "nistsphere,ogg,shn,w64,wav,wv"
)
# Where packets' times leave a gap, as a muted call's do, silence keeps later times true.
# Where they start again, as in joined files, they are moved on, or that sound would be dropped.
_FILL_GAPS = "asetpts='max(PTS,STARTPTS+N/SR/TB)',aresample=async=1:min_hard_comp=0.02"
_AU_HEADER = struct.Struct(">4s5I")
# Seconds to decode before the place of a seek, so that the decoder has settled there.
_RUN_UP = 1
_INPUT = re.compile(rb"\[info\] Input #0, (\S+), from")
_COMPLAINT = re.compile(rb"(?:\[(\S+) @ \w+\] )*\[(?:error|fatal|panic)\] (.*)")


class FfmpegSound(Sound):
    def __init__(self, path: Path, ignore_length: bool) -> None:
        self.path, self._ignore_length = path, ignore_length
        self._running = ExitStack()
        self._unread = True
        try:
            self._start(0)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._running.close()

    def blocks(self, frames: int | None = None, first: int = 0) -> Iterator[Samples]:
        if first or not self._unread:
            self._start(first)
        self._unread = False
        while data := self._output.read(4 * (frames or self.block_frames) * self.channels):
            count = len(data) // (4 * self.channels) * self.channels
            yield np.frombuffer(data, ">f4", count).astype(np.float32).reshape(-1, self.channels)
        if self._complaints():
            raise damaged(self.path)

    def _start(self, first: int) -> None:
        self.close()
        before, filters = [], _FILL_GAPS
        if first and (jump := first // self.samplerate - _RUN_UP) > 0 and self._is_mp4:
            # A seek counts from the file's start, which may be the picture's and not the sound's.
            before = ["-copyts", "-noaccurate_seek", "-ss", str(jump)]
            filters += f",atrim=start_pts={self._first_sample + first}"
        elif first:
            filters += f",atrim=start_sample={first}"
        command = self._command(before, "-af", filters, "-codec:a", "pcm_f32be", "-f", "au")
        # A file, since a pipe that nobody reads would fill and stop FFmpeg.
        self._log = self._running.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._process = self._running.enter_context(
            subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=self._log
            )
        )
        self._running.callback(self._process.kill)
        assert self._process.stdout
        self._output: IO[bytes] = self._process.stdout
        if len(header := self._output.read(_AU_HEADER.size)) < _AU_HEADER.size:
            if b"matches no streams" in self._complaints():
                raise InputError(f"{self.path} has no sound track. Export it again with one.")
            raise InputError(
                f"{self.path} is not sound in a format that rtfront reads, or is cut short. "
                "Copy it again, or save it as WAV."
            )
        _, start, _, _, self.samplerate, self.channels = _AU_HEADER.unpack(header)
        self._output.read(start - _AU_HEADER.size)

    def _command(self, before: list[str], *output: str) -> list[str]:
        command = [_program(self.path), "-nostdin", "-nostats", "-loglevel", "repeat+level+info"]
        command += ["-protocol_whitelist", "file", "-format_whitelist", _CONTAINERS]
        command += ["-ignore_length", "1"] if self._ignore_length else []
        return [*command, *before, "-i", f"file:{self.path}", "-map", "0:a:0", *output, "pipe:1"]

    @property
    def _is_mp4(self) -> bool:
        """Other containers' times are too coarse for a seek to find a sample."""
        with self.path.open("rb") as file:
            return file.read(8).endswith(b"ftyp")

    @cached_property
    def _first_sample(self) -> int:
        """Where the sound starts on the file's clock."""
        command = self._command(["-copyts"], "-frames:a", "1", "-af", "ashowinfo", "-f", "null")
        log = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stderr
        if match := re.search(rb"\] n:0 pts:(-?\d+) ", log):
            return int(match[1])
        raise damaged(self.path)

    def _complaints(self) -> bytes:
        """About the sound. FFmpeg passes over what it can't decode, and tells only by saying so."""
        status = self._process.wait()
        # A signal, or on Windows an exception. FFmpeg's own errors are in neither range.
        if -64 <= status < 0 or status >> 28 == 0xC:
            raise InputError(
                f"{self.path} was not read, since {_program(self.path)} crashed or was killed "
                f"(status {status}). Run again, or install another build of FFmpeg."
            )
        self._log.seek(0)
        found: dict[bytes, bytes] = {}
        for line in self._log:
            if complaint := _COMPLAINT.match(line):
                found.setdefault(complaint[1], complaint[2])
            elif container := _INPUT.match(line):
                # Until now it was trying every decoder, the picture's too.
                found = {by: text for by, text in found.items() if by == container[1]}
        return b" ".join(found.values()) or (b"failed" if status else b"")


@cache
def _installed() -> str | None:
    if program := shutil.which("ffmpeg"):
        return program
    try:
        from imageio_ffmpeg import get_ffmpeg_exe
    except ImportError:
        return None
    return str(get_ffmpeg_exe())


def _program(path: Path) -> str:
    if program := _installed():
        return program
    cure = missing_package("Another format", "imageio-ffmpeg")
    raise InputError(
        f"{path} is not sound in a format that rtfront reads without the ffmpeg program. {cure}"
    )
