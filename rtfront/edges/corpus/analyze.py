"""The landmarks of a whole recording."""

import os
from collections.abc import Iterator
from typing import Any

import soundfile
from numpy.typing import ArrayLike

from rtfront.analysis.events import Landmark
from rtfront.analysis.front_end import FrontEnd
from rtfront.edges.audio.sound import naming, open_sound, read_blocks
from rtfront.errors import InputError


def analyze(
    source: str | os.PathLike[str] | ArrayLike, sample_rate: int | None = None, **settings: Any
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
            with naming(source):
                front_end = FrontEnd(sound.samplerate, **settings)
                return [landmark for some in stream(sound, front_end) for landmark in some]
    if sample_rate is None:
        raise InputError("Samples need their rate. Call analyze(samples, sample_rate).")
    front_end = FrontEnd(sample_rate, **settings)
    return front_end.push(source) + front_end.flush()


def stream(sound: soundfile.SoundFile, front_end: FrontEnd) -> Iterator[list[Landmark]]:
    """A file's landmarks, a block's worth at a time."""
    for block in read_blocks(sound):
        yield front_end.push(block)
    yield front_end.flush()
