"""What a run on files tells its user, on stderr: a progress bar, summaries and errors."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from rtfront.edges.audio.recordings import SOUND_SUFFIXES, printable
from rtfront.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
_MOST_NAMED = 12


class Report:
    def __init__(self, quiet: bool) -> None:
        self.failures = 0
        self._quiet = quiet
        self._bar: Progress | None = None

    @contextmanager
    def progress(self, files: int, stdout_has_data: bool) -> Iterator[None]:
        # Rows that scroll through the same terminal would tear the bar.
        if self._quiet or not sys.stderr.isatty() or (stdout_has_data and sys.stdout.isatty()):
            yield
            return
        from rich import progress
        from rich.console import Console

        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TextColumn("files")
        with progress.Progress(
            *columns,
            progress.TimeRemainingColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=False,
        ) as self._bar:
            self._bar.add_task("", total=files)
            yield

    def counting(self, files: Iterator[T]) -> Iterator[T]:
        for file in files:
            if self._bar:
                self._bar.advance(self._bar.task_ids[0])
            yield file

    def say(self, line: str) -> None:
        if line and not self._quiet:
            warn(line)

    def error(self, error: InputError) -> None:
        self.failures += 1
        warn(f"rtfront: {error}")

    def unused(self, files: list[Path]) -> None:
        """Names first what may have been meant as input, and then the rarer kinds of file."""
        kinds = Counter(file.suffix.lower() for file in files)
        kinds.update(dict.fromkeys([*SOUND_SUFFIXES, ".textgrid", ".eaf"], -len(files)))
        files = sorted(files, key=lambda file: kinds[file.suffix.lower()])
        names = [printable(file.as_posix()) for file in files[:_MOST_NAMED]]
        if rest := files[_MOST_NAMED:]:
            suffixes = " ".join(sorted({file.suffix for file in rest})[:_MOST_NAMED])
            names.append(f"and {len(rest)} more ({printable(suffixes)})")
        if names:
            self.say(f"Not used: {', '.join(names)}.")


def warn(line: str) -> None:
    # A name or a label may hold a line break, or an escape that a terminal would obey.
    print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line), file=sys.stderr)
