"""What a microphone, a pipe and a paced file have in common."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol

import numpy as np

BLOCK_SECONDS = 0.01
RING_SECONDS = 8  # how far the analysis may fall behind


class Audio(NamedTuple):
    samples: np.ndarray  # (frames, channels), float32 or int16
    arrived_at: float  # Unix time


class Gap(NamedTuple):
    """Audio that was lost between the blocks before and after."""

    frames: int


class Outage(NamedTuple):
    """The device has stopped. A `Gap` follows if it comes back."""

    # Why a device that is there can't be used, in words.
    obstacle: str | None = None


Item = Audio | Gap | Outage
Kind = Literal["microphone", "file", "pipe", "caller"]


class Input(Protocol):
    """Where a stream's sound comes from."""

    name: str
    sample_rate: int
    # For people: it is shown, and it chooses the words of advice.
    kind: Kind


class Source(Input, Protocol):
    # Whether it keeps its audio until that is read.
    can_wait: bool
    # Whether it is all there already, so that it may as well start when somebody is ready.
    is_recording: bool

    def __iter__(self) -> Iterator[Item]:
        """Starts the audio, and sleeps between blocks."""

    def close(self) -> None:
        """Returns promptly, from any thread."""
