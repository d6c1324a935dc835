"""The record beside a table: what made it, from what, and a methods paragraph to quote."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from pathlib import Path

import msgspec

from rtfront.edges.audio.recordings import Recording, printable
from rtfront.edges.tables.atomic import checksum, is_stream, write_atomically, written_checksum
from rtfront.edges.tables.formats import Row
from rtfront.errors import InputError
from rtfront.version import VERSION

_SAMPLED = 1 << 22  # bytes: all of a short recording, whose middle may be silent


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
    # Of the table that this describes.
    sha256: str = ""
    methods: str = ""
    steps: list[Step] = []
    # Where relative paths start, from the table's folder.
    folder: str = "."
    # Each recording, and its TextGrid.
    inputs: dict[str, str | None] = {}
    # Each recording's `fingerprint`.
    fingerprints: dict[str, str] = {}

    def setting(self, name: str) -> str | None:
        """As the last step that was given it had it."""
        given = (step.settings.get(name) for step in reversed(self.steps))
        return next((str(value) for value in given if value), None)

    def after(
        self, command: str, settings: dict[str, object], methods: str, model: Model | None = None
    ) -> "Record":
        steps = [*self.steps, Step(command, VERSION, settings, model)]
        methods = f"{self.methods} {methods}".strip()
        return msgspec.structs.replace(self, steps=steps, methods=methods)


class Outdated(Record):
    """Its table has been edited or replaced since. It may help to find files, and is no more."""

    def after(
        self, command: str, settings: dict[str, object], methods: str, model: Model | None = None
    ) -> Record:
        return Record(folder=self.folder).after(command, settings, methods, model)


def fingerprint(sound: Path) -> str:
    """Of a file's name, size and middle. Many folders may have a `take1.wav`, and may be moved."""
    digest = hashlib.sha256(os.fsencode(sound.stem))
    if sound.is_file():  # a pipe can be read only once
        size = sound.stat().st_size
        with sound.open("rb") as file:
            file.seek(max(size - _SAMPLED, 0) // 2)
            digest.update(b"/%d/" % size + file.read(_SAMPLED))
    return digest.hexdigest()


def record_run(
    output: str | None,
    command: str,
    settings: Mapping[str, object],
    recordings: Iterable[Recording],
    summaries: list[Row],
    methods: str,
) -> None:
    """Beside the table, or in the folder of tables. `summaries` are of the files that were done."""
    from rtfront.analysis.formants.model import SHIPPED

    if output is None or output == "-":
        return
    path = Path(str(settings["model"] or SHIPPED))
    model = Model(printable(path.name), checksum(path))
    done = {summary["file"] for summary in summaries}
    used = [recording for recording in recordings if recording.name in done]
    inputs = {r.name: _from_here(r.textgrid) if r.textgrid else None for r in used}
    given = {name: _from_here(v) if isinstance(v, Path) else v for name, v in settings.items()}
    if isinstance(channel := given["channel"], int):
        given["channel"] = channel + 1  # as the command was given it
    fingerprints = {r.name: fingerprint(r.sound) for r in used if r.sound.is_file()}
    record = Record(inputs=inputs, fingerprints=fingerprints).after(command, given, methods, model)
    write_record(Path(output, command) if os.path.isdir(output) else Path(output), record)


def _from_here(path: Path) -> str:
    inside = path.is_relative_to(Path.cwd())
    return printable((path.relative_to(Path.cwd()) if inside else path).as_posix())


def record_path(table: Path) -> Path:
    return table.with_name(f"{table.name}.record.json")


def read_record(table: Path) -> Record:
    """An empty one for a table that has none, such as a copy. `folder` is made usable from here."""
    try:
        record = msgspec.json.decode(text := record_path(table).read_bytes(), type=Record)
        described = record.sha256 or written_checksum(table)
        if described and described != checksum(table):
            record = msgspec.json.decode(text, type=Outdated)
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
    sha256 = checksum(table) if table.is_file() else ""  # a folder of tables has one record
    record = msgspec.structs.replace(
        record, folder=printable(Path(folder).as_posix()), sha256=sha256
    )
    with write_atomically(record_path(table)) as file:
        file.write(msgspec.json.format(msgspec.json.encode(record)) + b"\n")


class Inputs:
    """Finds the files that a table names, also after the study has moved to `moved_to`."""

    def __init__(
        self, table: Path, record: Record, sounds: Iterable[str], moved_to: Path | None = None
    ) -> None:
        # Only the folders that all share may be missing from the new place. Or else one speaker's
        # take1.wav could be taken for another's.
        levels = zip(*(_parts(name)[:-1] for name in set(sounds)), strict=False)
        self._shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        self._record = record
        self._starts = [Path(record.folder), table.parent, Path()]
        earlier = record.setting("sounds")
        self._moved_to = moved_to or (Path(record.folder, earlier) if earlier else None)

    def find(self, name: str) -> Path | None:
        """Of several recordings by this name, the one that was measured."""
        found = list(filter(os.path.isfile, dict.fromkeys(self._places(name))))
        if known := self._record.fingerprints.get(name):
            if measured := next((path for path in found if fingerprint(path) == known), None):
                return measured
            if found and not isinstance(self._record, Outdated):
                raise InputError(
                    f"{found[0]} has changed since it was measured. "
                    "Put back the recording that was measured, or measure again."
                )
        return next(iter(found), None)

    def _places(self, name: str) -> Iterator[Path]:
        if self._moved_to:
            yield from (self._moved_to.joinpath(*_parts(name)[n:]) for n in range(self._shared + 1))
        portable = name.replace("\\", "/")  # tables travel from Windows
        for start in self._starts:
            yield from (start / name, start / portable)


def _parts(name: str) -> list[str]:
    return re.findall(r"[^/\\]+", name)
