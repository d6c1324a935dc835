"""The record beside a table: what made it, from what, and a methods paragraph to quote."""

import hashlib
import os
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path, PurePosixPath

import msgspec

from rtfront.edges.corpus.atomic import is_stream, write_atomically


class Model(msgspec.Struct):
    name: str
    sha256: str


class Step(msgspec.Struct, omit_defaults=True):
    """One command's part in a table."""

    command: str
    rtfront: str
    settings: dict[str, object]
    model: Model | None = None


class Record(msgspec.Struct, kw_only=True):
    """Paths are as the commands were given them. Later versions may add fields."""

    format: int = 1
    methods: str = ""
    steps: list[Step] = []
    # Where relative paths start, from the table's folder.
    folder: str = "."
    # Each recording, and its TextGrid.
    inputs: dict[str, str | None] = {}

    def after(
        self, command: str, settings: dict[str, object], methods: str, model: Model | None = None
    ) -> "Record":
        steps = [*self.steps, Step(command, version("rtfront"), settings, model)]
        methods = f"{self.methods} {methods}".strip()
        return msgspec.structs.replace(self, steps=steps, methods=methods)


def describe_model(path: Path, name: str) -> Model:
    return Model(name, hashlib.sha256(path.read_bytes()).hexdigest())


def record_path(table: Path) -> Path:
    return table.with_name(f"{table.name}.record.json")


def read_record(table: Path) -> Record:
    """An empty one for a table that has none, such as a copy. `folder` is made usable from here."""
    try:
        record = msgspec.json.decode(record_path(table).read_bytes(), type=Record)
    except (OSError, msgspec.DecodeError):
        record = Record()
    return msgspec.structs.replace(record, folder=str(table.resolve().parent / record.folder))


def write_record(table: Path, record: Record) -> None:
    if is_stream(table):
        return
    try:
        folder = os.path.relpath(Path(record.folder).resolve(), table.resolve().parent)
    except ValueError:  # on another drive
        folder = os.path.abspath(record.folder)
    record = msgspec.structs.replace(record, folder=Path(folder).as_posix())
    with write_atomically(record_path(table)) as file:
        file.write(msgspec.json.format(msgspec.json.encode(record)) + b"\n")


class Inputs:
    """Finds the files that a table names, also after the study has moved to `moved_to`."""

    def __init__(self, table: Path, record: Record, moved_to: Path | None = None) -> None:
        self._starts = [Path(record.folder), table.parent, Path()]
        steps = (step.settings.get("sounds") for step in reversed(record.steps))
        earlier = next(filter(None, steps), None)
        self._moved_to = moved_to or (Path(record.folder, str(earlier)) if earlier else None)

    def find(self, name: str) -> Path | None:
        return next(filter(os.path.isfile, self._places(name)), None)

    def _places(self, name: str) -> Iterator[Path]:
        portable = name.replace("\\", "/")  # tables travel from Windows
        for start in self._starts:
            yield from (start / name, start / portable)
        if self._moved_to:
            parts = PurePosixPath(portable.lstrip("/")).parts
            yield from (self._moved_to.joinpath(*parts[n:]) for n in range(len(parts)))
