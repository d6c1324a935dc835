"""`rtfront align`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rtfront.cli.corpus_options import corpus_options
from rtfront.cli.options import channel_option
from rtfront.cli.word_options import dictionary_option, language_option

if TYPE_CHECKING:
    from rtfront.edges.jobs.batch import Batch


@click.command("align")
@corpus_options("textgrid", "csv", "jsonl", metavar="AUDIO...")
@click.option(
    "--transcript",
    type=click.Path(exists=True, path_type=Path),
    help="The transcript, or a folder of them.  [default: the one beside each sound]",
)
@click.option(
    "--tier",
    "tiers",
    multiple=True,
    metavar="NAME",
    help="A TextGrid's tier, or a dialogue's speaker; may be repeated.  [default: all]",
)
@language_option
@dictionary_option
@channel_option
def command(
    batch: "Batch",
    transcript: Path | None,
    tiers: tuple[str, ...],
    language: str,
    dictionary: Path | None,
    channel: int | None,
) -> None:
    """Finds the words and phones of transcripts in sound files and folders.

    A transcript is a .txt, .lab, .srt or .vtt file, or a TextGrid of utterances.
    """
    from rtfront.edges.corpus.align import Aligner
    from rtfront.edges.corpus.align_task import AlignTask, guessed_words
    from rtfront.edges.labels.transcripts import SUFFIXES

    task = AlignTask(batch.format, Aligner(language, dictionary, tiers), channel)
    summaries = batch.run(task, batch.find_pairs(transcript, (*SUFFIXES, ".textgrid")))
    batch.report.say(guessed_words(word for each in summaries for word in each["guessed"]))
