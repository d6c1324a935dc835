"""The landmarks of a whole recording."""

import os
from typing import Any

from numpy.typing import NDArray

from rtfront.analysis.events import Landmark
from rtfront.analysis.front_end import FrontEnd
from rtfront.edges.files.sound import open_sound, read_blocks
from rtfront.errors import InputError


def analyze(
    source: str | os.PathLike[str] | NDArray[Any], sample_rate: int | None = None, **settings: Any
) -> list[Landmark]:
    """The landmarks of a sound file, or of samples at `sample_rate`: those that streaming gives.

    `settings` are the keywords of `FrontEnd`.
    """
    if isinstance(source, str | os.PathLike):
        with open_sound(source) as sound:
            if sample_rate not in (None, sound.samplerate):
                raise InputError(
                    f"{source} is at {sound.samplerate} Hz, not {sample_rate}. "
                    "Leave sample_rate out for a file."
                )
            front_end = FrontEnd(sound.samplerate, **settings)
            found = [mark for block in read_blocks(sound) for mark in front_end.push(block)]
            return found + front_end.flush()
    if sample_rate is None:
        raise InputError("Samples need their rate. Call analyze(samples, sample_rate).")
    front_end = FrontEnd(sample_rate, **settings)
    return front_end.push(source) + front_end.flush()
