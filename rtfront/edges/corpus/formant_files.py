"""The tracks of a recording's labelled vowels, as a Praat Formant file for each speaker."""

import math
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from rtfront.analysis.statistics.trajectories import STEP, Track
from rtfront.edges.audio.recordings import Recording
from rtfront.edges.corpus.praat_formant import formant_file
from rtfront.edges.labels.labelled_phones import LabelledPhone
from rtfront.edges.labels.textgrids import TextGrid
from rtfront.edges.tables.formats import SUFFIXES


def formant_paths(folder: Path, recording: Recording, speakers: Collection[str]) -> dict[str, Path]:
    """For each speaker of the tiers. Subfolders mirror the inputs'."""
    stem = folder / recording.relative.with_suffix("")
    # A tier's name must not choose the folder.
    endings = {s: re.sub(r"[^\w-]+", "_", f"_{s}") if len(speakers) > 1 else "" for s in speakers}
    return {speaker: Path(f"{stem}{end}{SUFFIXES['formant']}") for speaker, end in endings.items()}


def tracks_as_formant(grid: TextGrid, tracks: list[tuple[LabelledPhone, Track]]) -> bytes:
    """On the TextGrid's clock. Frames outside the vowels have no formants."""
    times = grid.start + STEP * (np.arange(max(math.ceil((grid.end - grid.start) / STEP), 1)) + 0.5)
    hertz, bandwidths = np.full((2, len(times), 4), np.nan)
    level = np.full(len(times), np.nan)
    for vowel, track in tracks:
        frames = slice(*np.searchsorted(times, [vowel.start, vowel.end]))
        shares = (times[frames] - vowel.start) / (vowel.end - vowel.start)
        nearest = np.minimum((shares * len(track.level)).astype(int), len(track.level) - 1)
        hertz[frames], bandwidths[frames], level[frames] = (part[nearest] for part in track)
    span = grid.start, grid.end
    text = formant_file(hertz, level, first=times[0], step=STEP, span=span, bandwidths=bandwidths)
    return b"".join(text)
