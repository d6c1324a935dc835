"""Options of the commands that publish or subscribe."""

from pathlib import Path

import click

KEY_FILE = click.Path(dir_okay=False, exists=True, path_type=Path)

key_option = click.option("--key", type=KEY_FILE, help="Your secret key, from `rtfront keygen`.")
allow_option = click.option(
    "--allow", type=KEY_FILE, multiple=True, help="A subscriber's public key. May be repeated."
)
wait_option = click.option(
    "--wait-for-subscribers",
    "subscribers",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Start the audio once this many have subscribed.",
)
