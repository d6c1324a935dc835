"""Prints results as the Markdown tables that the docs hold."""

from collections.abc import Iterable


def print_table(title: str, header: str, rows: Iterable[Iterable[object]]) -> None:
    """`header` names the columns, with | between them. Floats get one decimal."""
    print(f"\n{title}\n\n| {header} |\n|{'---|' * len(header.split('|'))}")
    for row in rows:
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
