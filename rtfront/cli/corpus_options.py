"""The options of the commands that work on files and folders."""

import functools
import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from rtfront.cli.options import overwrite_option

_Command = Callable[..., Any]
_OPTIONS = (
    click.option(
        "-o",
        "--output",
        metavar="OUT",
        help="A file, or a folder to get a file for each recording. "
        "An interrupted run resumes.  [default: stdout]",
    ),
    overwrite_option,
    click.option(
        "-j",
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="How many files to work on at once.  [default: all cores]",
    ),
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on this Dask cluster, whose workers see the same files.",
    ),
    click.option("-q", "--quiet", is_flag=True, help="Print no progress and no summary."),
)


def corpus_options(*formats: str, metavar: str = "PATHS...") -> Callable[[_Command], _Command]:
    """Adds the inputs and the options of a `Batch`, and passes that to the command as `batch`.

    The command's status is 1 if any file failed.
    """
    paths = click.Path(readable=False, path_type=Path)
    own = (
        click.argument("paths", metavar=metavar, nargs=-1, required=True, type=paths),
        click.option(
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            help=f"[default: by the suffix of OUT, or {formats[0]}]",
        ),
    )

    def add(command: _Command) -> _Command:
        @functools.wraps(command)
        def with_batch(format: str | None, quiet: bool, **options: Any) -> int:
            gc.set_threshold(200_000)  # or searching new modules for garbage slows the start
            from rtfront.edges.jobs.batch import Batch
            from rtfront.edges.jobs.destination import choose_format
            from rtfront.edges.jobs.report import Report

            names = ("paths", "output", "overwrite", "jobs", "scheduler")
            batch = Batch(
                format=choose_format(options["output"], format, formats),
                report=Report(quiet),
                **{name: options.pop(name) for name in names},
            )
            command(batch=batch, **options)
            return 1 if batch.report.failures else 0

        for option in reversed(own + _OPTIONS):
            with_batch = option(with_batch)
        return with_batch

    return add


def plot_option(help: str) -> Callable[[_Command], _Command]:
    def check(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path:
            from rtfront.edges.displays.plots.saving import check_plot

            check_plot(path)
        return path

    paths = click.Path(dir_okay=False, path_type=Path)
    return click.option("--plot", type=paths, callback=check, help=help)
