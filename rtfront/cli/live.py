from contextlib import closing
from pathlib import Path
from typing import Any

import click

from rtfront.analysis.settings import Settings
from rtfront.cli.options import analysis_options
from rtfront.cli.output_options import Outputs, output_options
from rtfront.cli.wire_options import allow_option, key_option
from rtfront.edges.wire import DEFAULT_ENDPOINT


@click.command("live")
@output_options
@click.option("--device", metavar="D", help="A microphone's number, or part of its name.")
@click.option(
    "--input",
    "path",
    type=click.Path(allow_dash=True, readable=False, path_type=Path),
    metavar="FILE",
    help="Play a sound file at its own pace. With -, read 16-bit little-endian mono PCM on stdin.",
)
@click.option(
    "--rate", type=click.IntRange(8000, 192000), metavar="HZ", help="The sample rate of --input -."
)
@click.option(
    "--record",
    type=click.Path(readable=False, path_type=Path),
    metavar="FILE",
    help="Also keep the sound in a new WAV file, whose times are those of the events.",
)
@click.option(
    "--bind",
    default=DEFAULT_ENDPOINT,
    show_default=True,
    metavar="ENDPOINT",
    help="Where to publish. Beyond this machine, it needs --key and --allow.",
)
@key_option
@allow_option
@analysis_options
def command(
    device: str | None,
    path: Path | None,
    rate: int | None,
    bind: str,
    key: Path | None,
    allow: tuple[Path, ...],
    settings: Settings,
    **outputs: Any,
) -> None:
    """Publishes the vowels that the microphone hears."""
    if (path == Path("-")) != (rate is not None):
        raise click.UsageError("--input - and --rate HZ go together: give both or neither.")
    if path and device is not None:
        raise click.UsageError("Give --device or --input, not both.")

    from rtfront.cli.session import open_source, run_live
    from rtfront.edges.live.scheduling import take_short_turns
    from rtfront.edges.wire.publisher import Publisher

    take_short_turns()
    with (
        Publisher(bind, key=key, allow=allow) as publisher,
        closing(open_source(path, rate, device, settings["channel"])) as source,
    ):
        run_live(source, publisher, settings, Outputs(**outputs))
