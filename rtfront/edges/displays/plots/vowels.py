"""A study's vowel chart: a panel for each speaker, with ellipses, and paths for what moves."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rtfront.analysis.phones.vowel_chart import ARPABET, ipa_vowel
from rtfront.analysis.statistics.bark import bark
from rtfront.edges.displays.plots.labels import set_labels
from rtfront.edges.displays.plots.saving import save
from rtfront.edges.tables.table import Table, in_pieces, pack
from rtfront.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

UNITS = {"lobanov": "Lobanov z-score", "nearey": "Nearey ratio", "bark": "Bark", "hz": "Hz"}
MOST_PANELS = 48
_MOST_DOTS, _MOST_LABELS = 6000, 40
# Paul Tol's and Okabe and Ito's darker colours, which colour-blind readers can tell apart.
_COLOURS = (
    *("#0072B2", "#D55E00", "#117733", "#AA4499", "#B8860B", "#332288"),
    *("#CC6677", "#2A9D8F", "#882255", "#77771A", "#3A96CF", "#555555"),
)
# A vowel is drawn as a path if its mean moves so many Bark from 20% to 80%. A monophthong must
# move further than its consonants would take it.
_MOVING, _MONOPHTHONG_MOVING = 0.75, 2
_FEWEST = 5  # tokens, for an ellipse or for a path that other speakers don't have
_ARROWHEAD = np.array([1, -0.8 + 0.65j, -0.4, -0.8 - 0.65j, 1])
_MARGINS = {"left": 0.7, "right": 0.15, "bottom": 0.55, "top": 0.3}  # inches


@dataclass(frozen=True)
class _Vowel:
    """Pairs are (F2, F1)."""

    label: str
    middles: np.ndarray  # of its tokens
    path: np.ndarray  # the mean at each point
    travel: np.ndarray  # from 20% to 80%, in Bark


def last_scale(table: Table) -> str:
    scales = {f"f1_{name}": name for name in UNITS if name != "hz"}
    return next((scales[column] for column in reversed(table.columns) if column in scales), "hz")


def draw_vowels(table: Table, scale: str, pool: bool = False) -> "Figure":
    """`scale` is a key of `UNITS`."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.colors import to_rgb
    from matplotlib.figure import Figure

    if scale == "hz":
        pairs = table.formants(2)[:, ::-1]
    else:
        pairs = np.column_stack([table.numbers(f"{name}_{scale}") for name in ("f2", "f1")])
    panels = _panels(table, pairs, pool)
    vowels = [vowel for panel in panels.values() for vowel in panel]
    # From back to front, so that no neighbours share a colour when those run out.
    labels = dict.fromkeys(v.label for v in sorted(vowels, key=lambda v: v.path[:, 0].mean()))
    colours = {v: np.array(to_rgb(_COLOURS[n % len(_COLOURS)])) for n, v in enumerate(labels)}
    low, high = _limits(vowels)
    diphthongs = {label for label in labels if _moves([v for v in vowels if v.label == label])}

    across = len(panels) if len(panels) <= 3 else math.ceil(math.sqrt(len(panels)))
    down = math.ceil(len(panels) / across)
    side = 5.6 if len(panels) == 1 else max(6.6 / across, 2.7)
    width = across * side + _MARGINS["left"] + _MARGINS["right"]
    height = down * side * 0.88 + _MARGINS["bottom"] + _MARGINS["top"]
    figure = Figure(figsize=(width, height))
    FigureCanvasAgg(figure)  # to measure the labels with
    grid = figure.add_gridspec(
        down,
        across,
        left=_MARGINS["left"] / width,
        right=1 - _MARGINS["right"] / width,
        bottom=_MARGINS["bottom"] / height,
        top=1 - _MARGINS["top"] / height,
        wspace=0.06,
        hspace=0.16,
    )
    for n, (title, its_vowels) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[n])
        # As phoneticians draw it: front vowels on the left, and high ones at the top.
        axes.set(xlim=(high[0], low[0]), ylim=(high[1], low[1]), axisbelow=True)
        _dress(axes, title, UNITS[scale], left=n % across == 0, bottom=n + across >= len(panels))
        _draw_panel(axes, its_vowels, colours, diphthongs, 12 if len(panels) == 1 else 9)
    return figure


def _panels(table: Table, pairs: np.ndarray, pool: bool) -> dict[str, list[_Vowel]]:
    speakers = table.text("speaker")
    points = np.nan_to_num(table.points(), nan=50)
    labels = table.text(table.vowel_column)
    barks = bark(table.formants(2))
    measured = np.flatnonzero(np.isfinite(pairs + barks).all(axis=1)).tolist()
    count = len({speakers[row] for row in measured})
    # In a list of words with a file each, every word may have been taken for a speaker.
    few_each = len(measured) < 2 * count * len(set(points.tolist()))
    if count > 1 and (pool or few_each or count > MOST_PANELS):
        speakers = [f"{count} speakers"] * len(table)
    groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in measured:
        groups[speakers[row]][labels[row]].append(row)
    return {
        speaker: [_summary(v, points[rows], pairs[rows], barks[rows]) for v, rows in vowels.items()]
        for speaker, vowels in groups.items()
    } or {"Nothing was measured": []}


def _summary(label: str, points: np.ndarray, pairs: np.ndarray, barks: np.ndarray) -> _Vowel:
    distinct = np.unique(points)
    middle = distinct[np.abs(distinct - 50).argmin()]
    means = np.array([np.hstack([pairs, barks])[points == p].mean(axis=0) for p in distinct])
    travel = [np.diff(np.interp([20, 80], distinct, track))[0] for track in means[:, 2:].T]
    return _Vowel(label, pairs[points == middle], means[:, :2], np.array(travel))


def _moves(vowels: list[_Vowel]) -> bool:
    """`vowels` have one label."""
    weights = [len(vowel.middles) for vowel in vowels]
    travel = np.hypot(*np.average([vowel.travel for vowel in vowels], axis=0, weights=weights))
    label = vowels[0].label
    try:
        sound = ipa_vowel(ARPABET.get(label.lower().rstrip("012"), label))
    except InputError:
        return bool(travel > _MOVING)
    return bool(sound.offglide or travel > _MONOPHTHONG_MOVING)


def _limits(vowels: list[_Vowel]) -> tuple[np.ndarray, np.ndarray]:
    if not vowels:
        return np.zeros(2), np.ones(2)
    middles = np.concatenate([vowel.middles for vowel in vowels])
    stray = 0.3 if len(middles) > 500 else 0  # a few must not squeeze the rest into a corner
    ends = np.percentile(middles, [stray, 100 - stray], axis=0)
    shown = np.concatenate([ends, *(vowel.path for vowel in vowels)])
    low, high = shown.min(axis=0), shown.max(axis=0)
    margin = np.maximum((high - low) / 12, np.abs(high) / 100 + 1e-3)
    return low - margin, high + margin


def _dress(axes: "Axes", title: str, unit: str, *, left: bool, bottom: bool) -> None:
    axes.set_title(title, loc="left", fontsize=10, pad=4, parse_math=False, y=1)
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
    axes.tick_params(labelsize=8, length=2.5, labelleft=left, labelbottom=bottom)
    axes.set_xlabel(f"F2 ({unit})" if bottom else "", fontsize=9)
    axes.set_ylabel(f"F1 ({unit})" if left else "", fontsize=9)
    axes.grid(color="0.93", linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_panel(
    axes: "Axes", vowels: list[_Vowel], colours: dict[str, Any], diphthongs: set[str], size: float
) -> None:
    if not vowels:
        return
    dots = np.concatenate([vowel.middles for vowel in vowels])
    inks = np.repeat([colours[v.label] for v in vowels], [len(v.middles) for v in vowels], axis=0)
    some = slice(None, None, 1 + len(dots) // _MOST_DOTS)
    opacity = min(0.6, max(0.12, 0.4 * size / math.sqrt(len(dots))))
    axes.scatter(dots[some, 0], dots[some, 1], size * 0.7, inks[some], alpha=opacity, linewidths=0)
    labels = []
    for vowel in sorted(vowels, key=lambda vowel: -len(vowel.middles))[:_MOST_LABELS]:
        if not vowel.label:
            continue
        moves = vowel.label in diphthongs or (len(vowel.middles) >= _FEWEST and _moves([vowel]))
        draw = _draw_path if moves and len(vowel.path) > 1 else _draw_ellipse
        spot = draw(axes, vowel, colours[vowel.label], size)
        labels.append((vowel.label, spot, colours[vowel.label] * 0.8))
    set_labels(axes, labels, size)


def _draw_path(axes: "Axes", vowel: _Vowel, colour: np.ndarray, size: float) -> np.ndarray:
    """Returns where its label belongs: just before its start."""
    axes.plot(*vowel.path.T, color=colour, linewidth=size / 7, zorder=3, gid="path")
    pixels = axes.transData.transform(vowel.path)
    head = _ARROWHEAD * complex(*_heading(pixels))
    style: dict[str, Any] = {"markersize": size, "markeredgewidth": 0, "color": colour, "zorder": 3}
    axes.plot(*vowel.path[-1], marker=np.column_stack([head.real, head.imag]), **style)
    before = pixels[0] + _heading(pixels[::-1]) * 0.6 * size * axes.figure.dpi / 72
    return axes.transData.inverted().transform(before)


def _heading(pixels: np.ndarray) -> np.ndarray:
    """The direction in which a path ends. Its very last step may be too short to show."""
    steps = pixels[-1] - pixels[-2::-1]
    step = steps[(np.hypot(*steps.T) > 5).argmax()]
    return step / (np.hypot(*step) + 1e-9)


def _draw_ellipse(axes: "Axes", vowel: _Vowel, colour: np.ndarray, size: float) -> np.ndarray:
    """One standard deviation around the mean, which it returns."""
    mean = vowel.middles.mean(axis=0)
    if len(vowel.middles) >= _FEWEST:
        variances, directions = np.linalg.eigh(np.cov(vowel.middles.T))
        turn = np.linspace(0, 2 * np.pi, 60)
        ring = (directions * np.sqrt(np.abs(variances))) @ [np.cos(turn), np.sin(turn)]
        outline: dict[str, Any] = {"edgecolor": colour, "linewidth": size / 12, "gid": "ellipse"}
        axes.fill(*(ring.T + mean).T, facecolor=(*colour, 0.08), **outline)
    return mean


class VowelChart:
    """Gathers what the chart needs as rows go by."""

    _WANTED = ("speaker", "vowel", "point", "f1", "f2", "f1_uncertainty")

    def __init__(self) -> None:
        self._columns: dict[str, list[Any]] = defaultdict(list)

    def add(self, rows: Iterable[Mapping[str, Any]]) -> None:
        wanted = {*self._WANTED, *(f"f{n}_{scale}" for scale in UNITS for n in (1, 2))}
        for row in rows:
            for name in filter(wanted.__contains__, row):
                cell = row[name]
                self._columns[name].append(sys.intern(cell) if isinstance(cell, str) else cell)

    def save(self, path: Path) -> None:
        columns = {name: in_pieces(given) for name, given in self._columns.items()}
        rows = range(len(self._columns["f1"]))
        table = Table("The table", {n: list(map(pack, each)) for n, each in columns.items()}, rows)
        save(draw_vowels(table, last_scale(table)), path)
