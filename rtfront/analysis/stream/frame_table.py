"""The frames of a sound as arrays, without a record for each."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rtfront._kernels.contours import ROW_FIELDS, ROWS_KEPT
from rtfront._kernels.stream import Stream
from rtfront.analysis.formants.model import FormantModel
from rtfront.analysis.stream.contours import Contours
from rtfront.analysis.stream.intake import Intake
from rtfront.analysis.stream.part import Setup

Columns = dict[str, NDArray[np.float64]]
NAMES = ROW_FIELDS


def frame_columns(
    blocks: Iterable[ArrayLike], intake: Intake, model: FormantModel
) -> Iterator[Columns]:
    """For each block, and then for the sound's end, an array for each field of `Frame`."""
    contours = None
    for block in blocks:
        samples = intake.admit(block)
        if intake.stream is not None:
            contours = contours or Contours(Setup(intake.stream, intake.threshold, model))
            yield _feed(intake.stream, contours, model, samples)
    if contours and (stream := intake.stream):
        yield _feed(stream, contours, model, intake.close(stream))


def join_columns(parts: Iterable[Columns]) -> Columns:
    parts = list(parts)
    return {name: np.concatenate([np.empty(0), *(part[name] for part in parts)]) for name in NAMES}


def _feed(stream: Stream, contours: Contours, model: FormantModel, samples: np.ndarray) -> Columns:
    tracker, at = contours.tracker, 0
    rows = [tracker.rows[:0]]
    while at < len(samples):
        before = tracker.count
        # The kernel keeps a little over a second.
        at, fired = stream.feed(samples, at, min(at + stream.rate, len(samples)))
        if question := contours.ask(fired):
            model.answer([question])
        rows.append(tracker.rows.take(np.arange(before, tracker.count) % ROWS_KEPT, axis=0))
    return dict(zip(NAMES, np.concatenate(rows).T, strict=True))
