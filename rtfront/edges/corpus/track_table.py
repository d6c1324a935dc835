"""The frames of recordings as a table. With 100 rows a second, arrays go straight to text."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from rtfront.analysis.stream.frame_table import NAMES, Columns
from rtfront.edges.audio.recordings import Recording
from rtfront.edges.audio.sound import naming, open_sound
from rtfront.edges.corpus.praat_formant import formant_file
from rtfront.edges.corpus.track import track_blocks
from rtfront.edges.jobs.results import Result, Task
from rtfront.edges.tables import formats

if TYPE_CHECKING:
    from concurrent.futures import Executor

_DECIMALS = dict.fromkeys(NAMES, 2) | {"time": 6, "speech": 4}
_Line = msgspec.defstruct("_Line", ["file", *NAMES], gc=False)


class TrackTask(Task):
    columns = ("file", *NAMES)

    def __init__(self, format: str, channel: int | None, model: Path | None) -> None:
        self.format, self.channel, self.model = format, channel, model and model.absolute()
        self._alone: Recording | None = None

    def plan(self, recordings: list[Recording], executor: "Executor | None") -> None:
        # One recording is written as it is read, so that it may be of any length.
        self._alone = recordings[0] if executor is None and len(recordings) == 1 else None

    def __call__(self, recording: Recording) -> Result:
        pieces = () if self._alone else self._pieces(recording)
        return Result({"file": recording.name}, [zlib.compress(piece, 1) for piece in pieces])

    def text(self, format: str, result: Result) -> Iterable[bytes]:
        return self._pieces(self._alone) if self._alone else map(zlib.decompress, result.chunks)

    def _pieces(self, recording: Recording) -> Iterator[bytes]:
        with open_sound(recording.sound) as sound, naming(recording.sound):
            blocks, rate = sound.blocks(), sound.samplerate
            parts = track_blocks(blocks, rate, channel=self.channel, model=self.model)
            if self.format == "formant":
                yield from _formant(parts, sound.frames / rate)
                return
            lines = _csv if self.format == "csv" else _jsonl
            yield from (lines(recording.name, part) for part in parts if len(part["time"]))


def _rounded(frames: Columns) -> list[np.ndarray]:
    return [frames[name].round(_DECIMALS[name]) for name in NAMES]


def _jsonl(file: str, frames: Columns) -> bytes:
    lines = map(_Line, repeat(file), *(column.tolist() for column in _rounded(frames)))
    return msgspec.json.Encoder().encode_lines(lines)  # NaN becomes null


def _csv(file: str, frames: Columns) -> bytes:
    # JSON's encoder spells numbers several times as fast as Python does.
    numbers = msgspec.json.encode(np.column_stack(_rounded(frames)).tolist())[2:-2]
    start = formats.csv_rows(("file",), [{"file": file}])[:-1] + b","
    return start + numbers.replace(b"null", b"").replace(b"],[", b"\n" + start) + b"\n"


def _formant(parts: Iterable[Columns], duration: float) -> Iterator[bytes]:
    """The file starts with the count of its frames, so they wait, in as few bytes as will do."""
    kept, first = [np.empty((0, 5), np.float32)], None
    for part in parts:
        kept.append(np.stack([part[n] for n in ("level", "f1", "f2", "f3", "f4")], 1, dtype="f4"))
        first = next(iter(part["time"]), None) if first is None else first
    frames = np.concatenate(kept)
    return formant_file(
        frames[:, 1:], frames[:, 0], first=first or 0, step=0.01, span=(0, duration)
    )
