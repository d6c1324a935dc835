"""Where results go: stdout, one file, or a folder with a file for each recording."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.tables.atomic import (
    check_not_textgrid,
    is_stream,
    remove_partials,
    write_output,
    writing,
)
from rtfront.edges.tables.formats import ONE_RECORDING, SUFFIXES
from rtfront.errors import InputError

if TYPE_CHECKING:
    from sqlite3 import Connection

Write = Callable[[Recording, Iterable[bytes]], None]


def choose_format(output: str | None, format: str | None, formats: tuple[str, ...]) -> str:
    """`format`, or else the one of a command's `formats` that the output's suffix names."""
    if format or output is None or _is_folder(output) or not Path(output).suffix:
        return format or formats[0]
    for format in formats:
        if SUFFIXES[format].lower() == Path(output).suffix.lower():
            return format
    *some, last = sorted((SUFFIXES[format] for format in formats), key=str.lower)
    raise InputError(
        f"This command writes no {Path(output).suffix} files. "
        f"Name a {', '.join(some)} or {last} file."
    )


class Destination:
    """`output` is None or "-" for stdout."""

    def __init__(
        self, output: str | None, format: str, recordings: list[Recording], whole_folder: bool
    ) -> None:
        self.path = None if output is None or output == "-" else Path(output)
        self.each: dict[Recording, Path] = {}
        suffix, several = SUFFIXES[format], len(recordings) > 1
        is_folder = _is_folder(output or "-")
        if format in ONE_RECORDING and not is_folder:
            is_file = self.path is None or self.path.suffix.lower() == suffix.lower()
            if several and is_file:
                raise InputError(
                    f"Format {format} holds one recording, and there are {len(recordings)}. "
                    "Name a folder for them with -o."
                )
            is_folder = (several or whole_folder) and not is_file
        if self.path and is_folder:
            self.each = _file_each(self.path, recordings, suffix)
        elif self.path and format != "textgrid":
            check_not_textgrid(self.path)

    @property
    def file(self) -> Path | None:
        """The one file that takes every recording's part, if there is one."""
        return None if self.each or self.path is None or is_stream(self.path) else self.path

    @contextmanager
    def claimed(self) -> Iterator["Connection | None"]:
        """Keeps other runs out, and gives the journal in which an interrupted one left results."""
        if self.path is None or not (self.each or self.file):
            yield None
            return
        from rtfront.edges.jobs.journal import open_journal

        real = self.path.resolve()
        path = real / ".rtfront.resume" if self.each else real.with_name(f".{real.name}.resume")
        with open_journal(path, self.path) as journal:
            remove_partials(self.path)
            yield journal

    @contextmanager
    def open(self, header: bytes, overwrite: bool, sources: list[str]) -> Iterator[Write]:
        """Opens nothing before the first part, so a run in which all fails replaces nothing."""
        with ExitStack() as stack:
            shared = None

            def write_own(recording: Recording, pieces: Iterable[bytes]) -> None:
                with write_output(self.each[recording], overwrite) as file:
                    file.write(header)
                    file.writelines(pieces)

            def write_shared(_: Recording, pieces: Iterable[bytes]) -> None:
                nonlocal shared
                pieces = iter(pieces)
                first = next(pieces, b"")  # making it may still fail
                if shared is None:
                    if self.path:
                        shared = stack.enter_context(write_output(self.path, overwrite, sources))
                    else:
                        stack.enter_context(writing("The output"))
                        shared = sys.stdout.buffer
                    shared.write(header)
                shared.writelines(chain([first], pieces))
                shared.flush()

            yield write_own if self.each else write_shared


def _is_folder(output: str) -> bool:
    return output != "-" and (os.path.isdir(output) or output.endswith(("/", os.sep)))


def _file_each(folder: Path, recordings: list[Recording], suffix: str) -> dict[Recording, Path]:
    """Mirrors the inputs' folders. `a.wav` and `a.flac` keep their suffixes, to stay apart."""
    stems = {recording: recording.relative.with_suffix("") for recording in recordings}
    uses = Counter(str(stem).casefold() for stem in stems.values())
    return {
        recording: folder
        / f"{stem if uses[str(stem).casefold()] == 1 else recording.relative}{suffix}"
        for recording, stem in stems.items()
    }
