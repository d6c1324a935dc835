"""What a run on files tells its user, on stderr: a progress bar, summaries and errors."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rtfront.edges.corpus.results import Row
from rtfront.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress


class Report:
    def __init__(self, quiet: bool) -> None:
        self.failures = 0
        self._quiet = quiet
        self._bar: Progress | None = None

    @contextmanager
    def progress(self, files: int, *, stdout_has_data: bool) -> Iterator[None]:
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

    def advance(self) -> None:
        if self._bar:
            self._bar.advance(self._bar.task_ids[0])

    def say(self, line: str) -> None:
        if not self._quiet:
            _print(line)

    def error(self, error: InputError) -> None:
        self.failures += 1
        _print(f"rtfront: {error}")


def describe_file(summary: Row) -> str:
    line = "{file}: {vowels} vowels in {duration:.1f} s, speaking rate {speaking_rate:.1f}/s"
    if summary["articulation_rate"] is not None:
        line += " ({articulation_rate:.1f}/s between pauses)"
    return line.format_map(summary)


def describe_labels(summaries: list[Row]) -> str:
    """Shows what was taken for a vowel, since a wrong guess would otherwise go unseen."""
    speakers, measured, left_out = (
        sorted({item for summary in summaries for item in summary[key]})
        for key in ("speakers", "measured", "left_out")
    )
    vowels = sum(summary["vowels"] for summary in summaries)
    counts = (
        f"{n} {thing}{'s' * (n != 1)}"
        for n, thing in [(vowels, "vowel"), (len(speakers), "speaker"), (len(summaries), "file")]
    )
    return "{} of {} in {}. ".format(*counts) + (
        f"Measured: {' '.join(measured[:100]) or 'nothing'}. "
        f"Left out: {' '.join(left_out[:100]) or 'nothing'}."
    )


def _print(line: str) -> None:
    # A name or a label may hold a line break, or an escape that a terminal would obey.
    print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line), file=sys.stderr)
