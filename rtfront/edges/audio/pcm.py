"""Samples from raw bytes, as a pipe or a socket brings them."""

import re
from typing import Literal

import numpy as np

Encoding = Literal["pcm16", "float32", "mulaw", "alaw"]

# How WAV, AIFF, AU, SPHERE, Ogg, FLAC, WebM, a tagged MP3 and MP4 begin.
_FILE_MARK = re.compile(
    rb"RIFF|FORM|\.snd|NIST_1A|OggS|fLaC|\x1a\x45\xdf\xa3|ID3[\2-\4]|....ftyp", re.DOTALL
)


def _mu_law() -> np.ndarray:
    """The 16-bit value of each byte, by ITU-T G.711."""
    code = ~np.arange(256)
    size = (((code & 15) << 3) + 132 << (code >> 4 & 7)) - 132
    return np.where(code & 128, -size, size).astype(np.int16)


def _a_law() -> np.ndarray:
    code = np.arange(256) ^ 0x55
    segment, step = code >> 4 & 7, (code & 15) << 4
    size = np.where(segment, step + 264 << np.maximum(segment - 1, 0), step + 8)
    return np.where(code & 128, size, -size).astype(np.int16)


_ENCODINGS: dict[Encoding, tuple[np.dtype, np.ndarray | None]] = {
    "pcm16": (np.dtype("<i2"), None),
    "float32": (np.dtype("<f4"), None),
    "mulaw": (np.dtype("u1"), _mu_law()),
    "alaw": (np.dtype("u1"), _a_law()),
}


class Pcm:
    """Little-endian, with the channels interleaved."""

    def __init__(self, encoding: Encoding = "pcm16", channels: int = 1) -> None:
        self._type, self._values = _ENCODINGS[encoding]
        self._channels = channels
        self.frame_bytes = self._type.itemsize * channels

    def decode(self, data: bytes | bytearray) -> np.ndarray:
        """The whole frames in `data`, as `(frames, channels)`."""
        samples = np.ndarray((len(data) // self.frame_bytes, self._channels), self._type, data)
        return samples if self._values is None else self._values[samples]


def is_sound_file(start: bytes | bytearray) -> bool:
    return bool(_FILE_MARK.match(start))
