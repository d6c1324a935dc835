"""The tables of figures in the docs, and the benchmarks that write them.

A benchmark is a function that gives rows, marked with `@table`. A page asks for its table with a
line that names it, such as `<!-- benchmark: consonants.by_kind -->`.
"""

import importlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs/images"
Rows = Iterable[Iterable[object]]
_PLACE = re.compile(r"^<!-- benchmark: (?P<name>\S+) -->\n(?P<table>(?:\|.*\n)*)", re.M)


@dataclass(frozen=True)
class Table:
    header: str
    rows: Callable[..., Rows]
    timed: bool
    long: bool

    def markdown(self, rows: Rows) -> str:
        columns = len(self.header.split("|"))
        lines = [f"| {self.header} |", "|" + "---|" * columns]
        for row in rows:
            cells = [f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row]
            if len(cells) != columns:
                raise ValueError(f"{cells} does not fit the columns {self.header}")
            lines.append(f"| {' | '.join(cells)} |")
        return "\n".join(lines) + "\n"


def table(
    header: str, *, timed: bool = False, long: bool = False
) -> Callable[[Callable[..., Rows]], Table]:
    """`header` names the columns, with | between them. Floats get one decimal.

    A `timed` benchmark has the machine to itself. A `long` one runs only when it is asked for.
    """
    return lambda rows: Table(header, rows, timed, long)


def load(name: str) -> Table:
    module, _, function = f"benchmarks.{name}".rpartition(".")
    found: Table = getattr(importlib.import_module(module), function)
    return found


def pages() -> list[Path]:
    return [
        ROOT / "README.md",
        *sorted(ROOT.glob("docs/*.md")),
        *sorted(ROOT.glob("models/*/*.md")),
    ]


def places() -> list[tuple[str, Path, str]]:
    """Each table that a page asks for: its name, the page, and its Markdown there."""
    return [
        (place["name"], page, place["table"])
        for page in pages()
        for place in _PLACE.finditer(page.read_text("utf-8"))
    ]


def write(name: str, page: Path, markdown: str) -> None:
    text = page.read_text("utf-8")
    (place,) = (place for place in _PLACE.finditer(text) if place["name"] == name)
    start, end = place.span("table")
    page.write_text(text[:start] + markdown + text[end:], "utf-8", newline="\n")


def published_rows(name: str) -> list[dict[str, str]]:
    """By column, the cells of each row, as its page has them."""
    (markdown,) = (markdown for found, _, markdown in places() if found == name)
    header, _, *rows = (
        [c.strip() for c in line.split("|")[1:-1]] for line in markdown.splitlines()
    )
    return [dict(zip(header, cells, strict=True)) for cells in rows]


def published(name: str, row: str) -> dict[str, str]:
    """The row that starts with `row`."""
    (cells,) = (cells for cells in published_rows(name) if next(iter(cells.values())) == row)
    return cells
