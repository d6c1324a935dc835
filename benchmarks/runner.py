"""Measures tables in worker processes: accuracy side by side, then each timed module alone."""

import inspect
import multiprocessing
import time
import traceback
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed

import click

from benchmarks import tables


def parameters(name: str) -> dict[str, object]:
    return {n: p.default for n, p in inspect.signature(tables.load(name).rows).parameters.items()}


def measure(name: str, options: dict[str, str]) -> str | None:
    """Prints the table too. One that fails doesn't stop the others."""
    started, table, defaults = time.perf_counter(), tables.load(name), parameters(name)
    try:
        given = {n: click.types.convert_type(None, defaults[n])(v) for n, v in options.items()}
        markdown = table.markdown(table.rows(**given))
    except (Exception, SystemExit):
        click.echo(f"{name} failed:\n{traceback.format_exc()}", err=True)
        return None
    click.echo(f"{name}, in {time.perf_counter() - started:.0f} s\n\n{markdown}")
    return markdown


def _measure_each(names: list[str], options: dict[str, str]) -> list[tuple[str, str | None]]:
    return [(name, measure(name, options)) for name in names]


def measured(
    names: list[str], options: dict[str, str], jobs: int | None
) -> Iterator[tuple[str, str | None]]:
    """Each module gets a new process, in which its tables can share what they cache."""
    for timed, workers in ((False, jobs), (True, 1)):
        modules = defaultdict(list)
        for name in names:
            if tables.load(name).timed == timed:
                modules[name.rpartition(".")[0]].append(name)
        spawn = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(workers, spawn, max_tasks_per_child=1) as pool:
            futures = [pool.submit(_measure_each, group, options) for group in modules.values()]
            for future in as_completed(futures):
                yield from future.result()
