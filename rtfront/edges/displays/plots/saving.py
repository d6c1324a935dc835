"""Checks that a plot can be made, and saves it."""

import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from rtfront.edges.extras import missing_package
from rtfront.edges.tables.atomic import write_output
from rtfront.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SUFFIXES = (".png", ".pdf", ".svg")
_MOST_PIXELS = 4500  # along a side


def check_plot(path: Path | None) -> None:
    if path and path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"Can't draw a plot as {path}. Give a name that ends in .png, .pdf or .svg."
        )
    if find_spec("matplotlib") is None:
        raise missing_package("A plot", "matplotlib")


def save(figure: "Figure", path: Path) -> None:
    from matplotlib import rc_context

    dpi = min(300 if figure.get_figwidth() < 10 else 200, _MOST_PIXELS / figure.get_figheight())
    # Journals refuse the Type 3 fonts that a PDF would get.
    with (
        write_output(path, overwrite=True) as file,
        rc_context({"pdf.fonttype": 42}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # drawn as a box, which shows
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=dpi)
