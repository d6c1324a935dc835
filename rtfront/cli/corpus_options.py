"""The options of the commands that work on files and folders."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

_OPTIONS = (
    click.option(
        "-o",
        "--output",
        metavar="OUT",
        help="A file, or a folder to get a file for each recording. "
        "An interrupted run resumes.  [default: stdout]",
    ),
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


def corpus_options(*formats: str, plot: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Adds the options that `Batch` takes. `plot` is the help of --plot."""
    own = (
        click.option(
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            help="[default: by the suffix of OUT, or jsonl]",
        ),
        click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help=plot),
    )

    def add(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(own + _OPTIONS):
            command = option(command)
        return command

    return add
