"""Runs the benchmarks, and rewrites their tables in the docs, the model cards and the README.

A NAME is a table's, such as consonants.by_kind, or that of a module or a folder of them. With no
name, all run but the long ones. Those that are timed run last, and need a quiet machine.
"""

import sys

import click

from benchmarks import tables
from benchmarks.runner import measured, parameters

HEADLINES = "headlines.beside_the_peers"  # quotes the other tables, so it follows any run


def chosen(names: tuple[str, ...], long: bool) -> list[str]:
    known = [name for name, _, _ in tables.places() if name != HEADLINES]
    found = []
    for asked in names or ("",):
        within = [name for name in known if not asked or name.startswith(f"{asked}.")]
        found += [name for name in within if long or not tables.load(name).long]
        if asked and not within:
            try:
                tables.load(asked).header  # noqa: B018
            except (ModuleNotFoundError, AttributeError) as error:
                raise click.UsageError(f"No table {asked} ({error}). Try --list.") from None
            found.append(asked)
    return list(dict.fromkeys(found))


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="Only say which tables would be measured.")
@click.option("--long", is_flag=True, help="Also the soaks and the papers' trainings.")
@click.option("--timed/--untimed", default=None, help="Only speed, or only accuracy.")
@click.option(
    "--set",
    "settings",
    type=(str, str),
    multiple=True,
    help="Such as `--set part tune`. Runs the tables that take it, and writes no page.",
)
@click.option("--jobs", type=click.IntRange(min=1), help="[default: all cores]")
def main(
    names: tuple[str, ...],
    listing: bool,
    long: bool,
    timed: bool | None,
    settings: tuple[tuple[str, str], ...],
    jobs: int | None,
) -> None:
    options, pages = dict(settings), {name: page for name, page, _ in tables.places()}
    wanted = [
        name
        for name in chosen(names, long)
        if timed in (None, tables.load(name).timed) and options.keys() <= parameters(name).keys()
    ]
    if not wanted:
        raise click.UsageError("No table fits. A long one needs its full name, or --long.")
    if listing:
        click.echo("\n".join(wanted))
        return
    failed = []
    for name, markdown in measured(wanted, options, jobs):
        if markdown is None:
            failed.append(name)
        elif name in pages and not options:
            tables.write(name, pages[name], markdown)
    if HEADLINES in pages and not options:
        headlines = tables.load(HEADLINES)
        tables.write(HEADLINES, pages[HEADLINES], headlines.markdown(headlines.rows()))
    if failed:
        sys.exit(f"These failed, and keep their old figures: {', '.join(failed)}")


if __name__ == "__main__":
    main()
