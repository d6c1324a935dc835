"""`rtfront track`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rtfront.cli.corpus_options import corpus_options
from rtfront.cli.options import channel_option, model_option

if TYPE_CHECKING:
    from rtfront.edges.jobs.batch import Batch


@click.command("track")
@corpus_options("jsonl", "csv", "formant")
@channel_option
@model_option
def command(batch: "Batch", channel: int | None, model: Path | None) -> None:
    """Lists level, speech, F0 and formants every 10 ms, for sound files and folders.

    The format `formant` is a file that Praat opens as a Formant.
    """
    from rtfront.edges.corpus.track_table import TrackTask

    batch.run(TrackTask(batch.format, channel, model), batch.find_sounds())
