"""Decodes m4a, webm, video and the rest with FFmpeg.

It runs as a program of its own, since the builds that Python can link are under the GPL.
"""

import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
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
        command = [_program(self.path), "-nostdin", "-loglevel", "error"]
        command += ["-protocol_whitelist", "file", "-format_whitelist", _CONTAINERS]
        command += ["-ignore_length", "1"] if self._ignore_length else []
        filters = _FILL_GAPS
        # Matroska's times are too coarse for a seek to find a sample.
        coarse = self.path.suffix.lower() in (".mkv", ".mka", ".webm", ".weba")
        if first and not coarse and (jump := first // self.samplerate - _RUN_UP) > 0:
            command += ["-ss", str(jump)]
            filters += f",atrim=start={first / self.samplerate - jump:.6f}"
        elif first:
            filters += f",atrim=start_sample={first}"
        command += ["-i", f"file:{self.path}", "-map", "0:a:0", "-af", filters]
        command += ["-codec:a", "pcm_f32be", "-f", "au", "pipe:1"]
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

    def _complaints(self) -> bytes:
        """FFmpeg passes over what it can't decode, and tells only by saying so."""
        failed = self._process.wait()
        self._log.seek(0)
        return self._log.read(4096) or (b"failed" if failed else b"")


@cache
def _installed() -> str | None:
    try:
        from imageio_ffmpeg import get_ffmpeg_exe
    except ImportError:
        return shutil.which("ffmpeg")
    return str(get_ffmpeg_exe())


def _program(path: Path) -> str:
    if program := _installed():
        return program
    cure = missing_package("Another format", "imageio-ffmpeg")
    raise InputError(
        f"{path} is not sound in a format that rtfront reads without the ffmpeg program. {cure}"
    )
