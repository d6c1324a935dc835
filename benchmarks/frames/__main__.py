"""Scores frames beside Praat and silero-vad."""

import click

from benchmarks.frames import contours, pitch, speech, vowels
from benchmarks.report import print_table
from models.corpora import Part


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(["contours", "pitch", "speech", "vowels"]))
@click.option("--part", type=click.Choice(["test", "tune"]), default="test", show_default=True)
def main(only: str | None, part: Part) -> None:
    if only in (None, "contours"):
        header = "sound | % given | rtfront | Praat, told | ratio | % within the uncertainty"
        print_table("Mean absolute error of F1/F2/F3 in Hz", header, contours.errors(part))
    if only in (None, "contours") and part == "test":
        header = "tracker | % with formants | % with a jump"
        print_table("Vowels and glides in sentences", header, contours.in_sentences())
    if only in (None, "pitch"):
        header = " | ".join(["voices", *pitch.FINDERS])
        print_table("F0: % right / grossly wrong / none", header, pitch.shares(part))
    if only in (None, "speech") and part == "test":
        header = "noise at | rtfront | silero-vad"
        print_table("Speech: % of frames wrong (missed + false)", header, speech.frame_errors())
    if only in (None, "vowels"):
        header = "sound | % found | onset, ms | end, ms | middle, Hz"
        print_table("Whole vowels: errors", header, vowels.errors(part))


if __name__ == "__main__":
    main()
