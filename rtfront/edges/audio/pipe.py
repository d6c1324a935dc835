"""16-bit little-endian mono PCM from a pipe, as it comes."""

import os
import time
from collections.abc import Iterator

from rtfront.edges.audio.pcm import Pcm, is_sound_file
from rtfront.edges.audio.source import Audio, Kind
from rtfront.errors import InputError

_PCM = Pcm()


class Pipe:
    name = "standard input"
    kind: Kind = "pipe"
    can_wait, is_recording = True, False

    def __init__(self, descriptor: int, sample_rate: int) -> None:
        if os.isatty(descriptor):
            raise InputError("Standard input is a terminal. Pipe 16-bit mono PCM into it.")
        self.sample_rate = sample_rate
        self._descriptor = descriptor

    def __iter__(self) -> Iterator[Audio]:
        # A buffered reader would wait for more, and hold a lock that Python needs in order to exit.
        half_sample, first = b"", True
        while data := os.read(self._descriptor, 65536):
            if first and is_sound_file(data):
                raise InputError(
                    "Standard input holds a sound file, not raw PCM. Pass its path to --input, "
                    "or send 16-bit mono samples with no header (`arecord -t raw -f S16_LE`)."
                )
            data, first = half_sample + data, False
            frames = len(data) // 2
            half_sample = data[2 * frames :]
            if frames:
                yield Audio(_PCM.decode(data), time.time())

    def close(self) -> None:
        """The descriptor is the caller's."""
