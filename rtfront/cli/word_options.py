"""The options that say which words, and how they are pronounced."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

language_option = click.option(
    "--language",
    default="en",
    show_default=True,
    metavar="CODE",
    help="Of the words. Any but en needs espeak-ng or a dictionary.",
)
dictionary_option = click.option(
    "--dictionary",
    type=click.Path(dir_okay=False, exists=True, path_type=Path),
    help="Your own pronunciations, in the CMU or Montreal format.",
)


def words_option(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the words to listen for, and passes their pronunciations as `words`, or None."""

    @click.option(
        "--words",
        multiple=True,
        metavar="A,B,...|@FILE",
        help="Listen for these words or phrases, or for those of a file with one a line.",
    )
    @language_option
    @dictionary_option
    @functools.wraps(command)
    def with_words(
        words: tuple[str, ...], language: str, dictionary: Path | None, **options: Any
    ) -> Any:
        if not words:
            return command(words=None, **options)
        from rtfront.edges.pronouncing.pronounce import pronounce
        from rtfront.edges.text import read_text

        lists = (
            read_text(Path(given[1:])).splitlines() if given.startswith("@") else given.split(",")
            for given in words
        )
        texts = [text.strip() for each in lists for text in each if text.strip()]
        return command(words=pronounce(texts, language=language, dictionary=dictionary), **options)

    return with_words
