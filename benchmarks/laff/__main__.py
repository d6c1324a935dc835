"""python -m benchmarks.laff: the tables of docs/features.md, in its order."""

import click

from benchmarks.laff import english, languages, speed, words
from models.corpora import Part

TABLES = {"english": english, "languages": languages, "words": words, "speed": speed}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--part", type=click.Choice(["test", "tune"]), default="test")
def main(names: tuple[str, ...], part: Part) -> None:
    for name in names or TABLES:
        TABLES[name].main(part)


if __name__ == "__main__":
    main()
