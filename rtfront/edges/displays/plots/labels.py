"""Sets labels as near to their spots as they can be without touching each other."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Offsets to try, in heights of a line, the nearest first.
_OFFSETS = np.array(
    [0j, *(r * np.exp(2j * np.pi * n / 16) for r in np.arange(0.4, 9, 0.3) for n in range(16))]
)


def set_labels(
    axes: "Axes", labels: Sequence[tuple[str, np.ndarray, np.ndarray]], size: float
) -> None:
    """Each label is its text, its spot and its colour. The axes' limits and size must be final."""
    from matplotlib.patheffects import withStroke

    halo = [withStroke(linewidth=size / 4, foreground="white")]
    to_points = 72 / axes.figure.dpi
    corners = axes.bbox.get_points() * to_points
    offsets = size * np.column_stack([_OFFSETS.real, _OFFSETS.imag])
    taken: list[tuple[np.ndarray, np.ndarray]] = []  # centres, and half widths and heights
    for text, spot, colour in labels:
        label = axes.annotate(text, tuple(spot), (0, 0), textcoords="offset points")
        label.set(size=size, weight="bold", ha="center", va="center")
        label.set(color=colour, path_effects=halo, parse_math=False, zorder=5)
        label.set_annotation_clip(False)
        with warnings.catch_warnings(action="ignore"):  # of glyphs that the font lacks
            half = np.array(label.get_window_extent().size) * to_points / 2 + 0.5
        centres = axes.transData.transform(spot) * to_points + offsets
        clashes = ((centres - half < corners[0]) | (centres + half > corners[1])).any(axis=1) / 2
        for centre, reach in taken:
            clashes += (np.abs(centres - centre) < half + reach).all(axis=1)
        best = clashes.argmin()
        label.xyann = tuple(offsets[best])
        taken.append((centres[best], half))
        if (np.abs(offsets[best]) > half).any():  # it has left its spot, so a line leads back
            there = axes.transData.inverted().transform(centres[best] / to_points)
            line = np.column_stack([spot, there])
            axes.plot(*line, color=colour, linewidth=0.6, marker=".", markevery=[0], markersize=4)
