"""Admits blocks of sound to the stream kernel, and keeps the clock."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.samples import is_ready
from rtfront._kernels.stream import Stream
from rtfront.analysis.formants.model import WINDOW
from rtfront.analysis.landmarks.detectors import shipped
from rtfront.analysis.sound.resampling import filter_phases
from rtfront.analysis.sound.samples import as_block, check_channel, check_rate
from rtfront.errors import InputError

# Seconds of silence that bring the last sound through look-ahead and the longest wait.
_TAIL = 0.28


def _decline(block: ArrayLike) -> bool:
    return False


class Intake:
    """A stream is an unbroken stretch of sound. The clock runs on from one to the next."""

    def __init__(
        self,
        sample_rate: int,
        channel: int | None = None,
        sensitivity: float = 0.5,
        detector: str = "learned",
    ) -> None:
        self.rate = check_rate(sample_rate)
        self._phases = filter_phases(self.rate)  # now, since sound should not wait for it
        check_channel(channel)
        if not (isinstance(sensitivity, float | np.floating) and 0 < sensitivity < 1):
            raise InputError(f"the sensitivity is {sensitivity!r}; give a number between 0 and 1")
        self._channel, self.threshold = channel, 1 - float(sensitivity)
        self.detector = shipped(detector)
        self.stream: Stream | None = None
        self._channels = 0  # of the stream
        self._received = 0  # until the stream began, or all if there is none
        # Takes a block that is fit as it is and completes no frame, and says whether it did.
        self.gather: Callable[[ArrayLike], bool] = _decline

    @property
    def received(self) -> int:
        """Input samples, pushed or skipped."""
        return self._received + (self.stream.received if self.stream else 0)

    def admit(self, block: ArrayLike) -> np.ndarray:
        """The block as the stream takes it. The first that holds sound starts the stream."""
        running = self.stream and self._channel is None
        if running and type(block) is np.ndarray and is_ready(block, self._channels):
            return block
        return self._convert(block)

    def close(self, stream: Stream) -> np.ndarray:
        """Ends the stream, and returns the tail that lets its last frames out."""
        self._received, self.stream, self.gather = self.received, None, _decline
        # Holding the last value is silence, whatever the DC offset.
        return np.tile(np.array(stream.close(), np.float32), (math.ceil(_TAIL * self.rate), 1))

    def skip(self, frames: int) -> None:
        if not (isinstance(frames, int | np.integer) and frames >= 0):
            raise InputError(f"can't skip {frames!r} frames; give a whole number from 0")
        if self.stream is not None:
            raise InputError("landmarks may be pending; call flush() before skip()")
        self._received += int(frames)

    def _convert(self, block: ArrayLike) -> np.ndarray:
        samples = as_block(block, self._channel)
        frames, channels = samples.shape
        if frames and self.stream is None:
            phases = self._phases
            self.stream = Stream(
                self.rate, channels, phases, self.detector, self.threshold, WINDOW, self._received
            )
            self._channels = channels
            if self._channel is None:
                self.gather = self.stream.gather
        elif frames and channels != self._channels:
            raise InputError(
                f"this block has {channels} channels and the last had {self._channels}; "
                "give blocks as (frames, channels), and call flush() before the number changes"
            )
        return samples
