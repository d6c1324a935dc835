"""A command on files, from top to bottom: check the outputs, map a task over the recordings, and
write the rows."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from rtfront.edges.audio.recordings import Recording, find_recordings, is_textgrid
from rtfront.edges.corpus import atomic, formats
from rtfront.edges.corpus.destination import Destination
from rtfront.edges.corpus.executors import open_executor, usable_cores
from rtfront.edges.corpus.report import Report
from rtfront.edges.corpus.results import Finished, Row, Task
from rtfront.edges.corpus.runner import ordered_map
from rtfront.errors import InputError

if TYPE_CHECKING:
    from rtfront.edges.corpus.journal import Journal


@dataclass(frozen=True, kw_only=True)
class Batch:
    """The options that the commands on files share."""

    paths: tuple[Path, ...]
    output: str | None
    format: str
    overwrite: bool
    jobs: int | None
    scheduler: str | None
    report: Report

    def find_sounds(self) -> list[Recording]:
        unused: list[Path] = []
        recordings = find_recordings(self.paths, unused)
        self.report.unused([file for file in unused if not is_textgrid(file)])
        return recordings

    def find_pairs(self, textgrid: Path | None) -> list[Recording]:
        from rtfront.edges.labels.pairing import with_textgrids

        unused: list[Path] = []
        recordings = with_textgrids(find_recordings(self.paths, unused), textgrid, unused)
        self.report.unused(unused)
        return recordings

    def run(
        self,
        task: Task,
        recordings: list[Recording],
        extras: Sequence[Path | None] = (),
        watch: Callable[[Iterable[Row]], object] | None = None,
    ) -> list[Row]:
        """Returns the summaries of the recordings that were done.

        `extras` are the files that the caller writes afterwards. `watch` sees each final row.
        """
        whole_folder = any(path.is_dir() for path in self.paths)
        destination = Destination(self.output, self.format, recordings, whole_folder)
        self._check(destination, list(filter(None, extras)), task, recordings)
        summaries: list[Row] = []
        done: list[str] = []
        with ExitStack() as stack:
            journal = stack.enter_context(destination.claimed())
            workers = min(self.jobs or usable_cores(), len(recordings))
            executor = stack.enter_context(open_executor(workers, self.scheduler, self.report.warn))
            stack.enter_context(self.report.progress(len(recordings), not destination.path))
            header = formats.header(self.format, task.columns)
            write = stack.enter_context(destination.open(header, self.overwrite, done))

            task.plan(recordings, executor)
            results = stack.enter_context(closing(self._map(task, recordings, executor, journal)))
            for recording, result in task.finish(results):
                try:
                    write(recording, task.text(self.format, result))
                except InputError as error:
                    if not destination.each:
                        raise
                    self.report.error(error)
                if watch:
                    watch(result.rows())
                summaries.append(result.summary)
                done.append(_source(result.summary))
                self.report.say(task.describe(result.summary))
            if self.report.failures and done and not self.overwrite:
                for path in filter(None, [destination.file, *extras]):
                    _check_nothing_is_lost(path, done)
        if self.report.failures and len(recordings) > 1:
            self.report.say(f"{self.report.failures} of {len(recordings)} files failed.")
        return summaries

    def write_summaries(self, path: Path, columns: tuple[str, ...], rows: list[Row]) -> None:
        with atomic.write_output(path, self.overwrite, list(map(_source, rows))) as file:
            file.write(formats.header("csv", columns) + formats.csv_rows(columns, rows))

    def _check(
        self, destination: Destination, extras: list[Path], task: Task, recordings: list[Recording]
    ) -> None:
        inputs = list(
            filter(None, chain([task.model], *((r.sound, r.textgrid) for r in recordings)))
        )
        shared = [*filter(None, [destination.file]), *extras]
        # In a folder, one file that must be kept is no reason not to write the others.
        atomic.check_outputs([*shared, *destination.each.values()], inputs, overwrite=True)
        for path in extras:
            atomic.check_not_textgrid(path)
        atomic.check_outputs(shared, (), self.overwrite)

    def _map(
        self,
        task: Task,
        recordings: list[Recording],
        executor: Executor | None,
        journal: "Journal | None",
    ) -> Generator[Finished, None, None]:
        """The results in order, new or from the journal. A bad file is reported and left out."""
        journal = journal if len(recordings) > 1 else None
        if kept := journal.resume(task, recordings) if journal else set():
            self.report.say(f"Resuming: {len(kept)} of {len(recordings)} files were done before.")
        with closing(ordered_map(task, [r for r in recordings if r not in kept], executor)) as new:
            for recording in recordings:
                outcome = journal.read(recording) if journal and recording in kept else next(new)
                self.report.advance()
                if isinstance(outcome, InputError):
                    self.report.error(outcome)
                    continue
                if journal and recording not in kept:
                    journal.write(recording, outcome)
                yield recording, outcome


def _source(summary: Row) -> str:
    return ascii(os.path.abspath(summary["file"]))


def _check_nothing_is_lost(table: Path, done: list[str]) -> None:
    if lost := set(atomic.earlier_sources(table)) - set(done):
        raise InputError(
            f"{table} is kept, since it has {len(lost)} recordings that this run has not, such as "
            f"{min(lost)}. Mend what failed and run again, or replace it with --overwrite."
        )
