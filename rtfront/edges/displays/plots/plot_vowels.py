"""Draws a table that is already measured, and perhaps cleaned."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rtfront.edges.audio.recordings import StrPath
from rtfront.edges.displays.plots.saving import check_plot, save
from rtfront.edges.displays.plots.vowels import draw_vowels
from rtfront.edges.labels.vowel_labels import some_of
from rtfront.edges.study.normalize import REQUIRED, normalized
from rtfront.edges.tables.atomic import check_outputs
from rtfront.edges.tables.derived import parse_methods
from rtfront.edges.tables.table import Table, TableLike, load_table
from rtfront.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_vowels(
    table: TableLike,
    output: StrPath | None = None,
    *,
    scale: Literal["hz", "lobanov", "nearey", "bark"] | None = None,
    speakers: str | Iterable[str] | None = None,
    vowels: str | Iterable[str] | None = None,
    pool: bool = False,
    overwrite: bool = False,
) -> "Figure":
    """The vowel chart as a matplotlib figure, with a panel for each speaker.

    Args:
        table: a CSV or JSON lines file, the rows of `measure`, or a data frame.
        output: a .png, .pdf or .svg file to save it as.
        scale: by default the table's last normalization, or else Hz. One that it lacks is
            computed, from all its rows.
        speakers, vowels: draw only these.
        pool: draw all the speakers in one panel.
        overwrite: replace `output` even if it is not rtfront's own untouched file.
    """
    path = None if output is None else Path(output)
    check_plot(path)
    if path:
        check_outputs(
            [path], [Path(table)] if isinstance(table, str | os.PathLike) else [], overwrite
        )
    loaded = load_table(table, REQUIRED)
    if scale not in (None, "hz") and f"f1_{scale}" not in loaded:
        loaded = normalized(loaded, parse_methods(scale))
    loaded = _only(_only(loaded, "speaker", speakers), loaded.vowel_column, vowels)
    figure = draw_vowels(loaded, scale, pool)
    if path:
        save(figure, path)
    return figure


def _only(table: Table, column: str, given: str | Iterable[str] | None) -> Table:
    if given is None:
        return table
    wanted = set(map(str.strip, given.split(",")) if isinstance(given, str) else map(str, given))
    cells = table.text(column)
    if absent := wanted.difference(cells):
        raise InputError(
            f"{table.name} has no {column} {some_of(absent)}. Choose among {some_of(set(cells))}."
        )
    return table.only([row for row, cell in enumerate(cells) if cell in wanted])
