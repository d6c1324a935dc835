"""A command on files, from top to bottom: check the outputs, map a task over the recordings, and
write the rows."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rtfront.edges.audio.recordings import Recording, find_recordings, is_textgrid
from rtfront.edges.jobs.destination import Destination
from rtfront.edges.jobs.report import Report
from rtfront.edges.jobs.results import Task
from rtfront.edges.jobs.runner import ordered_map, successes, usable_cores
from rtfront.edges.tables import atomic, formats
from rtfront.edges.tables.formats import Row
from rtfront.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Batch(NamedTuple):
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

    def find_pairs(
        self, source: Path | None, suffixes: Sequence[str] = (".textgrid",)
    ) -> list[Recording]:
        from rtfront.edges.labels.pairing import with_textgrids

        unused: list[Path] = []
        recordings = with_textgrids(find_recordings(self.paths, unused), source, unused, suffixes)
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
            executor = stack.enter_context(self._executor(len(recordings)))
            stack.enter_context(self.report.progress(len(recordings), not destination.path))
            header = formats.header(self.format, task.columns)
            write = stack.enter_context(destination.open(header, self.overwrite, done))

            task.plan(recordings, executor)
            if journal and len(recordings) > 1:
                from rtfront.edges.jobs.journal import resuming_map

                outcomes = resuming_map(journal, task, recordings, executor, self.report.say)
            else:
                outcomes = ordered_map(task, recordings, executor)
            counted = self.report.counting(stack.enter_context(closing(outcomes)))
            for recording, result in task.finish(successes(recordings, counted, self.report.error)):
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

    def _executor(self, files: int) -> AbstractContextManager["Executor | None"]:
        """None where one worker is enough, and this thread can be it."""
        if self.scheduler is not None:
            from rtfront.edges.jobs.cluster import open_cluster

            return open_cluster(self.scheduler)
        if (workers := min(self.jobs or usable_cores(), files)) > 1:
            from rtfront.edges.jobs.processes import open_processes

            return open_processes(workers)
        return nullcontext()


def _source(summary: Row) -> str:
    return ascii(os.path.abspath(summary["file"]))


def _check_nothing_is_lost(table: Path, done: list[str]) -> None:
    if lost := set(atomic.earlier_sources(table)) - set(done):
        raise InputError(
            f"{table} is kept, since it has {len(lost)} recordings that this run has not, such as "
            f"{min(lost)}. Mend what failed and run again, or replace it with --overwrite."
        )
