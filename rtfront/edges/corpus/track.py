"""The frames of a whole recording, as arrays."""

import os
from collections.abc import Iterable, Iterator
from typing import Unpack

from numpy.typing import ArrayLike

from rtfront.analysis.formants.model import load_model
from rtfront.analysis.frame_table import Columns, frame_columns, join_columns
from rtfront.analysis.intake import Intake
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.sound import naming, open_sound, speech_blocks
from rtfront.errors import InputError


def track(
    source: str | os.PathLike[str] | ArrayLike,
    sample_rate: int | None = None,
    **settings: Unpack[Settings],
) -> Columns:
    """An array for each field of `Frame`, by name, with NaN for None: what streaming gives.

    `source` is a sound file, or samples at `sample_rate`. `settings` are those of `FrontEnd`.
    """
    if not isinstance(source, str | os.PathLike):
        if sample_rate is None:
            raise InputError("Samples need their rate. Call track(samples, sample_rate).")
        return join_columns(track_blocks([source], sample_rate, **settings))
    with open_sound(source) as sound:
        if sample_rate not in (None, sound.samplerate):
            raise InputError(
                f"{source} is at {sound.samplerate} Hz, not {sample_rate}. "
                "Leave sample_rate out for a file."
            )
        with naming(sound.path):
            blocks = speech_blocks(sound, settings.get("channel"))
            return join_columns(track_blocks(blocks, sound.samplerate, **settings))


def track_blocks(
    blocks: Iterable[ArrayLike], sample_rate: int, **settings: Unpack[Settings]
) -> Iterator[Columns]:
    """The same a block at a time, in memory that doesn't grow."""
    model = load_model(settings.pop("model", None))
    return frame_columns(blocks, Intake(sample_rate, **settings), model)  # type: ignore[misc]
