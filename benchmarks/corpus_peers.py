"""The job of `rtfront measure`, as a phonetician would script it with Praat or Fast Track.

python -m benchmarks.corpus_peers FOLDER OUT.csv JOBS
"""

import csv
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import parselmouth
import soundfile
from praatio import textgrid

from models.corpora import VOWELS

Row = list[Any]


def praat(path: Path) -> list[Row]:
    """One Formant and one Pitch a file, with Praat's defaults, read at each vowel's middle."""
    sound = _read(path)
    formants, pitch = sound.to_formant_burg(), sound.to_pitch()
    return [
        [
            *labels,
            pitch.get_value_at_time(middle),
            *(formants.get_value_at_time(n, middle) for n in (1, 2, 3, 4)),
            *(formants.get_bandwidth_at_time(n, middle) for n in (1, 2, 3, 4)),
        ]
        for start, end, labels in _vowels(path)
        for middle in [(start + end) / 2]
    ]


def fast_track(path: Path) -> list[Row]:
    """fasttrackpy's defaults on each vowel that it would take, read at the middle."""
    from fasttrackpy import CandidateTracks

    sound, rows = _read(path), []
    for start, end, labels in _vowels(path):
        if end - start > 0.05:
            formants = CandidateTracks(
                sound.extract_part(start - 0.0125, end + 0.0125)
            ).winner.formants
            rows.append([*labels, *formants[:, formants.shape[1] // 2]])
    return rows


def measure_folder(peer: Callable[[Path], list[Row]], folder: Path, out: Path, jobs: int) -> None:
    sounds = sorted(path for path in folder.rglob("*.*") if path.suffix != ".TextGrid")
    with ProcessPoolExecutor(jobs) as pool, out.open("w", newline="") as file:
        for rows in pool.map(peer, sounds):
            csv.writer(file).writerows(rows)


def _read(path: Path) -> parselmouth.Sound:
    samples, rate = soundfile.read(path)  # parselmouth reads no Ogg
    return parselmouth.Sound(samples, rate)


def _vowels(path: Path) -> Iterator[tuple[float, float, Row]]:
    grid = textgrid.openTextgrid(str(path.with_suffix(".TextGrid")), includeEmptyIntervals=True)
    phones = grid.getTier("phones").entries
    labels = ["", *(phone.label for phone in phones), ""]
    for n, (start, end, label) in enumerate(phones):
        if label in VOWELS:
            yield start, end, [path, path.parent.name, label, labels[n], labels[n + 2], start, end]


if __name__ == "__main__":
    measure_folder(praat, Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
