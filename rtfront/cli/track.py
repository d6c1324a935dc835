"""`rtfront track`"""

import click

from rtfront.errors import Error


@click.command("track")
def command() -> None:
    """Lists level, speech, F0 and formants every 10 ms, for sound files and folders."""
    raise Error("This command is not built yet.")
