"""What the two decoders have in common, and the one rule: sound is whole, or it is an error."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rtfront.errors import InputError

Samples = NDArray[np.float32]

JOINED = "is several recordings joined, or has other data at its end"
_BLOCK_SAMPLES = 1 << 18


class Sound(ABC):
    """An open sound file."""

    path: Path
    samplerate: int
    channels: int
    # Whether every time is known to be true before the file has been decoded to its end.
    seeks_exactly = False

    @abstractmethod
    def blocks(self, frames: int | None = None, first: int = 0) -> Iterator[Samples]:
        """(frames, channels) blocks from frame `first` on, by default of a megabyte each.

        Damage is an error by their end.
        """

    @abstractmethod
    def close(self) -> None: ...

    @cached_property
    def frames(self) -> int:
        return sum(map(len, self.blocks()))

    @property
    def block_frames(self) -> int:
        return _BLOCK_SAMPLES // self.channels


def damaged(path: Path, what: str = "is cut short or damaged") -> InputError:
    # The same stem still pairs with its TextGrid.
    target = path.with_suffix(".wav")
    if target.exists():
        target = path.with_name(f"{path.stem}-converted.wav")
    return InputError(
        f"{path} {what}. Copy the original again, or keep what can be read: "
        f"ffmpeg -i {_quoted(path)} {_quoted(target)}"
    )


def _quoted(path: Path) -> str:
    # A Unix shell obeys these even between double quotes.
    text = str(path) if os.name == "nt" else re.sub(r'(["$`\\])', r"\\\1", str(path))
    return f'"{text}"'
