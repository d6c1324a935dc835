"""Options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from rtfront.cli.word_options import words_option

channel_option = click.option(
    "--channel",
    type=click.IntRange(min=1),
    metavar="N",
    callback=lambda _context, _option, number: None if number is None else number - 1,
    help="Use only this channel, counted from 1.  [default: whichever hold the speech]",
)
overwrite_option = click.option(
    "--overwrite",
    is_flag=True,
    help="Replace an output even if it is not as rtfront left it.",
)
model_option = click.option(
    "--model",
    type=click.Path(dir_okay=False, exists=True, path_type=Path),
    help="A formant model written by `rtfront adapt`.",
)


def analysis_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the settings of `FrontEnd`, and passes them to the command as `settings`."""

    @channel_option
    @click.option(
        "--sensitivity",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        default=0.5,
        show_default=True,
        help="Higher misses fewer vowels and words; lower gives fewer false alarms.",
    )
    @click.option(
        "--detector",
        type=click.Choice(["learned", "paper"]),
        default="learned",
        show_default=True,
        help="`paper` is Howitt's detector, on the band energy alone.",
    )
    @model_option
    @words_option
    @functools.wraps(command)
    def with_settings(words: object, **options: Any) -> Any:
        names = ("channel", "sensitivity", "detector", "model")
        settings = {name: options.pop(name) for name in names} | ({"words": words} if words else {})
        return command(settings=settings, **options)

    return with_settings


def kind_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds a flag for each kind of event that a table can hold, and passes them as `kinds`."""
    from rtfront.analysis.kinds import KINDS, keywords, kinds_wanted

    flags = {name: KINDS[name].rows for name in keywords() if KINDS[name].rows}

    @functools.wraps(command)
    def with_kinds(**options: Any) -> Any:
        return command(kinds=kinds_wanted({name: options.pop(name) for name in flags}), **options)

    for name, rows in reversed(flags.items()):
        click.option(f"--{name}", is_flag=True, help=f"Add {rows}.")(with_kinds)
    return with_kinds
