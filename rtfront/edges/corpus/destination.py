"""Where results go: stdout, one file, or a folder with a file for each recording."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.corpus import formats
from rtfront.edges.corpus.atomic import check_not_textgrid, is_stream, write_atomically
from rtfront.edges.corpus.results import Finished
from rtfront.edges.corpus.runner import OnError
from rtfront.errors import InputError


class Destination:
    """`output` is None or "-" for stdout. Without a `format`, its suffix chooses one."""

    def __init__(
        self,
        output: str | None,
        format: str | None,
        recordings: list[Recording],
        whole_folder: bool,
    ) -> None:
        self.path = None if output in (None, "-") else Path(str(output))
        suffix = self.path.suffix.lower() if self.path else ""
        named = next((f for f, known in formats.SUFFIXES.items() if known.lower() == suffix), None)
        self.format = format or named or "jsonl"
        self._annotates = self.format in formats.ANNOTATIONS
        self._files: dict[Recording, Path] = {}

        several = len(recordings) > 1
        is_folder = self.path and (self.path.is_dir() or str(output).endswith(("/", os.sep)))
        if self._annotates and several and not is_folder and (named or not self.path):
            raise InputError(
                f"Format {self.format} holds one recording, and there are {len(recordings)}. "
                "Name a folder for them with -o."
            )
        needs_folder = self._annotates and (several or whole_folder) and not named
        if self.path and (is_folder or needs_folder):
            self._files = _file_each(self.path, recordings, formats.SUFFIXES[self.format])
        elif self.path and not self._annotates:
            check_not_textgrid(self.path)
            if suffix and not (format or named):
                raise InputError(
                    f"rtfront writes no {suffix} files. "
                    "Name a .csv or .jsonl file, or choose what it holds with --format."
                )

    @property
    def files(self) -> list[Path]:
        return list(self._files.values()) or ([self.path] if self.path else [])

    @property
    def journal(self) -> Path | None:
        """Where an interrupted run finds its results again."""
        if self.path is None or is_stream(self.path):
            return None
        if self._files:
            return self.path / ".rtfront.resume"
        return self.path.with_name(f".{self.path.name}.resume")

    def write(
        self, columns: tuple[str, ...], results: Iterable[Finished], on_error: OnError
    ) -> None:
        header = formats.header(self.format, columns)
        if not self._files:
            bodies = (formats.body(self.format, columns, result) for _, result in results)
            # When every recording fails, an earlier output is worth more than an empty one.
            if (first := next(bodies, None)) is not None:
                self._write(self.path, chain([header], first, chain.from_iterable(bodies)))
            return
        for recording, result in results:
            body = formats.body(self.format, columns, result)
            try:
                self._write(self._files[recording], chain([header], body))
            except InputError as error:
                on_error(error)

    def _write(self, path: Path | None, pieces: Iterable[bytes]) -> None:
        if path and self._annotates and path.is_file():
            # The same bytes are an earlier run's. Any others may be someone's work.
            if path.read_bytes() != b"".join(pieces):
                raise InputError(f"{path} exists, and is kept. Move it, or choose another output.")
            return
        with write_atomically(path) if path else nullcontext(sys.stdout.buffer) as file:
            file.writelines(pieces)
            file.flush()


def _file_each(folder: Path, recordings: list[Recording], suffix: str) -> dict[Recording, Path]:
    """Mirrors the inputs' folders. `a.wav` and `a.flac` keep their suffixes, to stay apart."""
    stems = {recording: recording.relative.with_suffix("") for recording in recordings}
    uses = Counter(str(stem).casefold() for stem in stems.values())
    return {
        recording: folder
        / f"{stem if uses[str(stem).casefold()] == 1 else recording.relative}{suffix}"
        for recording, stem in stems.items()
    }
