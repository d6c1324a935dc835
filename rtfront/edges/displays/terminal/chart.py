"""An F1-F2 chart in characters, with front vowels on the left and high ones at the top."""

import math

from rich.segment import Segment
from rich.style import Style

from rtfront.edges.displays.terminal.scene import Scene

Line = list[Segment]

DIM = Style(dim=True)
RECENT = Style(color="cyan", bold=True)
LATEST = RECENT + Style(reverse=True)

_F1_RANGE, _F1_TICKS = (260, 1100), (300, 500, 700, 1000)
_F2_RANGE, _F2_TICKS = (3300, 700), (3000, 2000, 1500, 1000)
_MARGIN = 6


def chart(scene: Scene, width: int, height: int) -> list[Line]:
    columns, rows = width - _MARGIN, height - 2
    cells: list[dict[int, Segment]] = [{} for _ in range(rows)]

    def put(f1: float | None, f2: float | None, mark: Segment) -> None:
        if f1 and f2:
            cells[_cell(f1, _F1_RANGE, rows)][_cell(f2, _F2_RANGE, columns)] = mark

    for reference in scene.inventory.vowels:
        f1, f2, _ = getattr(reference, scene.group.name)
        put(f1, f2, Segment(reference.ipa, DIM))
    for vowel in reversed(scene.vowels):
        mark = Segment(vowel.symbol, LATEST) if vowel is scene.vowels[0] else Segment("•", RECENT)
        put(vowel.landmark.f1, vowel.landmark.f2, mark)

    ticks = {_cell(hertz, _F1_RANGE, rows): f"{hertz:4} ┤" for hertz in _F1_TICKS}
    lines = [
        [Segment(ticks.get(row, "     │"), DIM), *_spaced(marks, columns)]
        for row, marks in enumerate(cells)
    ]
    across = {_cell(hertz, _F2_RANGE, columns): hertz for hertz in _F2_TICKS}
    axis = "".join("┬" if column in across else "─" for column in range(columns))
    labels = {column + _MARGIN - 2: Segment(str(hertz), DIM) for column, hertz in across.items()}
    labels[width - 2] = Segment("F2", DIM)
    return [*lines, [Segment(f"  F1 └{axis}", DIM)], _spaced(labels, width)]


def _cell(hertz: float, ends: tuple[int, int], count: int) -> int:
    """On a log scale. What lies beyond the chart goes on its edge."""
    share = math.log(hertz / ends[0]) / math.log(ends[1] / ends[0])
    return min(max(int(share * count), 0), count - 1)


def _spaced(marks: dict[int, Segment], width: int) -> Line:
    """A mark may be two letters wide, as a diphthong's is, and then pushes the next one along."""
    line, column = [], 0
    for start, mark in sorted(marks.items()):
        start = max(column, min(start, width - mark.cell_length))
        if start + mark.cell_length <= width:
            line += [Segment(" " * (start - column)), mark]
            column = start + mark.cell_length
    return [*line, Segment(" " * (width - column))]
