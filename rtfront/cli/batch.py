"""The commands `analyze` and `measure`, from their inputs to all that they write."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rtfront.edges.audio.recordings import Recording, find_recordings
from rtfront.edges.corpus import formats
from rtfront.edges.corpus.analyze_corpus import SUMMARY_COLUMNS, AnalyzeTask
from rtfront.edges.corpus.atomic import check_not_textgrid, check_outputs, write_atomically
from rtfront.edges.corpus.destination import Destination
from rtfront.edges.corpus.executors import open_executor, usable_cores
from rtfront.edges.corpus.journal import open_journal
from rtfront.edges.corpus.report import Report, describe_file, describe_labels
from rtfront.edges.corpus.results import Finished, Row, Task
from rtfront.edges.corpus.runner import run
from rtfront.edges.displays.plots import VowelChart, check_plot, plot_recording
from rtfront.edges.labels.pairing import with_textgrids
from rtfront.errors import InputError

if TYPE_CHECKING:
    from rtfront.edges.corpus.measure import MeasureTask


@dataclass(frozen=True, kw_only=True)
class Batch:
    """The options that both commands have. Each method returns whether every file was done."""

    paths: tuple[Path, ...]
    output: str | None
    format: str | None
    plot: Path | None
    jobs: int | None
    scheduler: str | None
    quiet: bool

    def analyze(self, settings: dict[str, Any], summary: Path | None, features: bool) -> bool:
        recordings = find_recordings(self.paths)
        model = settings["model"] and settings["model"].absolute()
        task = AnalyzeTask(settings | {"model": model}, features)
        report = Report(self.quiet)
        chart = VowelChart() if self.plot and len(recordings) > 1 else None
        summaries = self._run(task, recordings, model, report, chart, summary, describe_file)
        if summary and summaries:
            with write_atomically(summary) as file:
                file.write(formats.header("csv", SUMMARY_COLUMNS))
                file.write(formats.csv_rows(SUMMARY_COLUMNS, summaries))
        if self.plot and summaries and not chart:
            plot_recording(recordings[0], settings, self.plot)
        return not report.failures

    def measure(self, task: "MeasureTask", textgrid: Path | None) -> bool:
        recordings = with_textgrids(find_recordings(self.paths), textgrid)
        report = Report(self.quiet)
        chart = VowelChart() if self.plot else None
        if summaries := self._run(task, recordings, task.model, report, chart):
            report.say(describe_labels(summaries))
        return not report.failures

    def _run(
        self,
        task: Task,
        recordings: list[Recording],
        model: Path | None,
        report: Report,
        chart: VowelChart | None,
        summary: Path | None = None,
        describe: Callable[[Row], str] | None = None,
    ) -> list[Row]:
        """Writes the rows and the chart, and returns the summaries of the files that were done."""
        whole_folder = any(path.is_dir() for path in self.paths)
        destination = Destination(self.output, self.format, recordings, whole_folder)
        if destination.format in formats.ANNOTATIONS:
            if not isinstance(task, AnalyzeTask):
                raise InputError(f"{self.output} can't hold a table. Name a .csv or .jsonl file.")
            if task.features:
                raise InputError(
                    f"Format {destination.format} has no room for features. Use csv or jsonl."
                )
        self._check(destination, [self.plot, summary], recordings, model)
        summaries: list[Row] = []

        def watched(results: Iterable[Finished]) -> Iterator[Finished]:
            for recording, result in results:
                report.advance()
                summaries.append(result.summary)
                if describe:
                    report.say(describe(result.summary))
                yield recording, result

        def charted(results: Iterable[Finished]) -> Iterator[Finished]:
            for recording, result in results:
                if chart:
                    chart.add(result.rows())
                yield recording, result

        def failed(error: InputError) -> None:
            report.advance()
            report.error(error)

        with ExitStack() as stack:
            workers = min(self.jobs or usable_cores(), len(recordings))
            executor = stack.enter_context(open_executor(workers, self.scheduler))
            journal = None
            if destination.journal and len(recordings) > 1:
                journal = stack.enter_context(open_journal(destination.journal, task, model))
                if done := sum(recording in journal for recording in recordings):
                    report.say(f"Resuming: {done} of {len(recordings)} files were done before.")
            stack.enter_context(
                report.progress(len(recordings), stdout_has_data=not destination.path)
            )
            results = stack.enter_context(closing(run(task, recordings, executor, failed, journal)))
            destination.write(task.columns, charted(task.finish(watched(results))), report.error)
        if chart and self.plot and summaries:
            chart.save(self.plot)
        if report.failures and len(recordings) > 1:
            report.say(f"{report.failures} of {len(recordings)} files failed.")
        return summaries

    def _check(
        self,
        destination: Destination,
        extras: list[Path | None],
        recordings: list[Recording],
        model: Path | None,
    ) -> None:
        if self.plot:
            check_plot(self.plot)
        inputs = chain([model], *((r.sound, r.textgrid) for r in recordings))
        check_outputs([*destination.files, *filter(None, extras)], filter(None, inputs))
        for path in filter(None, extras):
            check_not_textgrid(path)
