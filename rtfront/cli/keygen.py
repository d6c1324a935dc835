from pathlib import Path

import click


@click.command("keygen")
@click.argument("name", type=click.Path(path_type=Path), default="rtfront")
def command(name: Path) -> None:
    """Makes a pair of keys for encrypted streams.

    Writes NAME.key, to give to the other side, and NAME.key_secret, to keep.
    """
    from rtfront.edges.wire.keys import generate

    for path in generate(name):
        click.echo(path)
