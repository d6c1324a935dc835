"""A stop's closure, release and voice onset time. cext/stops finds them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.stop_times import AFTER, BEFORE, stop_times
from rtfront.analysis.sound.excerpt import excerpt
from rtfront.analysis.sound.resampling import to_working_rate
from rtfront.analysis.sound.samples import check_rate


@dataclass(frozen=True, slots=True)
class Stop:
    """The timing of one stop, in seconds. What can't be told is None."""

    # The time of its burst.
    release: float | None = None
    # From there to the first pulse of the voice after it.
    lag: float | None = None
    # Of unbroken voicing in the closure, up to the release. It is 0 for a voiceless closure.
    lead: float | None = None
    # Voice onset time: -lead if there is one, and else lag.
    vot: float | None = None
    # How long it was closed, which only shows where speech comes before it.
    closure: float | None = None


def estimate_stop(samples: ArrayLike, sample_rate: int, start: float, end: float) -> Stop:
    """Times the stop that lies from about `start` to about `end`, in seconds.

    `samples` is the whole recording, as (frames,) or (frames, channels), float in ±1 or integer
    PCM. Only the sound near the stop is read.
    """
    rate = check_rate(sample_rate)
    sound, offset = excerpt(samples, rate, start, end, BEFORE / 1000, AFTER / 1000)
    return time_stop(to_working_rate(sound, rate), offset, start, end)


def time_stop(sound: np.ndarray, offset: float, start: float, end: float) -> Stop:
    """The same, in float32 at 16 kHz whose first sample is at the time `offset`."""
    span = (max(round(1000 * (time - offset)), 0) for time in (start, end))
    closing, prevoicing, release, voicing = stop_times(sound, *span)
    if release is None:
        return Stop()
    lag, lead = _seconds(release, voicing), _seconds(prevoicing, release)
    time = round(offset + release / 1000, 4)
    return Stop(time, lag, lead, -lead if lead else lag, _seconds(closing, release))


def _seconds(first_ms: int | None, last_ms: int | None) -> float | None:
    return None if first_ms is None or last_ms is None else (last_ms - first_ms) / 1000
