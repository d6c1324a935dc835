"""Draws a table that is already measured, and perhaps cleaned."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rtfront.analysis.statistics.normalization import BY_SPEAKER
from rtfront.edges.audio.recordings import StrPath
from rtfront.edges.displays.plots.saving import check_plot, save
from rtfront.edges.displays.plots.vowels import draw_vowels, last_scale
from rtfront.edges.labels.vowel_labels import some_of
from rtfront.edges.study.normalize import normalized, open_table, with_renewed
from rtfront.edges.tables.atomic import check_outputs
from rtfront.edges.tables.derived import parse_methods
from rtfront.edges.tables.reading import TableLike
from rtfront.edges.tables.table import Table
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
    speaker: str | None = None,
    columns: Mapping[str, str] | Iterable[str] | None = None,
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
        speaker, columns: as for `normalize`.
        overwrite: replace `output` even if it is not rtfront's own untouched file.
    """
    path = None if output is None else Path(output)
    check_plot(path)
    if path:
        check_outputs(
            [path], [Path(table)] if isinstance(table, str | os.PathLike) else [], overwrite
        )
    loaded = open_table(table, speaker, columns)
    drawn = scale or last_scale(loaded)
    can_renew = not speaker and ("speaker" in loaded or drawn not in BY_SPEAKER)
    if f"f1_{drawn}" in loaded and drawn != "hz" and can_renew:
        loaded = with_renewed(loaded, [drawn])
    elif drawn != "hz":
        loaded = normalized(loaded, parse_methods(drawn))
    loaded = _only(_only(loaded, "speaker", speakers), loaded.vowel_column, vowels)
    figure = draw_vowels(loaded, drawn, pool)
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
