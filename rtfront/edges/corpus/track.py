"""The frames of a whole recording, as arrays."""

from collections.abc import Iterable, Iterator
from typing import Unpack

from numpy.typing import ArrayLike

from rtfront.analysis.formants.model import load_model
from rtfront.analysis.settings import Settings
from rtfront.analysis.stream.frame_table import Columns, frame_columns, join_columns
from rtfront.analysis.stream.intake import Intake
from rtfront.edges.audio.sound import PathOrSamples, open_speech
from rtfront.errors import InputError


def track(
    source: PathOrSamples,
    sample_rate: int | None = None,
    **settings: Unpack[Settings],
) -> Columns:
    """An array for each field of `Frame`, by name, with NaN for None: what streaming gives.

    `source` is a sound file, or samples at `sample_rate`. `settings` are those of `FrontEnd`.
    """
    with open_speech(source, sample_rate) as (blocks, rate):
        return join_columns(track_blocks(blocks, rate, **settings))


def track_blocks(
    blocks: Iterable[ArrayLike], sample_rate: int, **settings: Unpack[Settings]
) -> Iterator[Columns]:
    """The same a block at a time, in memory that doesn't grow."""
    if settings.pop("words", None) is not None:
        raise InputError("Frames have no room for words. Give them to analyze.")
    model = load_model(settings.pop("model", None))
    return frame_columns(blocks, Intake(sample_rate, **settings), model)  # type: ignore[misc]
