"""The speed of the commands on files, as ratios in one run.

Each figure is the wall time of a whole command, start-up included, so run it on a quiet machine.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
from praatio import textgrid

from benchmarks import corpus_peers
from benchmarks.tables import Rows, table
from models.corpora import RATE, data_folder, read, read_phones
from rtfront.edges.jobs.runner import usable_cores

Timing = tuple[str, float, str, float]  # a job and its seconds, then a peer and its


@table("job, on all cores | rtfront, s | beside | s | ratio", timed=True)
def commands(files: int = 120, jobs: int = usable_cores()) -> Rows:
    sounds = spread(sorted((data_folder() / "librispeech").rglob("*.ogg")), files)
    with tempfile.TemporaryDirectory() as scratch:
        rows = [*against_peers(sounds, Path(scratch), jobs), start_up(sounds, Path(scratch), jobs)]
    return ([job, ours, peer, theirs, f"{theirs / ours:.1f}x"] for job, ours, peer, theirs in rows)


def against_peers(sounds: list[Path], scratch: Path, jobs: int) -> Iterator[Timing]:
    corpus, out = write_pairs(sounds, scratch / "corpus"), scratch / "out.csv"
    ours = seconds("rtfront", "measure", corpus, "-o", out, "--jobs", jobs, "--quiet")
    vowels, theirs = lines(out) - 1, scratch / "theirs.csv"
    praat = seconds("benchmarks.corpus_peers", corpus, theirs, jobs)
    if lines(theirs) != vowels:
        raise SystemExit(f"The Praat script measured {lines(theirs)} vowels, and rtfront {vowels}.")
    yield f"`measure` {vowels:,} vowels of {len(sounds)} files", ours, "a parselmouth script", praat

    # Imported before the clock starts, since start-up would weigh too much on a subsample.
    import fasttrackpy  # noqa: F401

    sample = write_pairs(spread(sounds, jobs * max(1, len(sounds) // 150)), scratch / "sample")
    started = time.perf_counter()
    corpus_peers.measure_folder(corpus_peers.fast_track, sample, theirs, jobs)
    each = (time.perf_counter() - started) / (count := lines(theirs))
    yield "the same", ours, f"fasttrackpy, from {count} of them", each * vowels


def start_up(sounds: list[Path], scratch: Path, jobs: int) -> Timing:
    """Compares one-second files with the same sound as one file for each core."""
    speech = np.concatenate([read(path) for path in sounds[:120]])
    count = min(1000, len(speech) // RATE)
    taken = []
    for parts in (count, jobs):
        folder = scratch / f"{parts} files"
        folder.mkdir()
        for n, part in enumerate(np.array_split(speech[: count * RATE], parts)):
            soundfile.write(folder / f"{n}.wav", part, RATE)
        out = scratch / "out.csv"
        taken.append(seconds("rtfront", "analyze", folder, "-o", out, "--jobs", jobs, "--quiet"))
    short, long = taken
    return f"`analyze` {count:,} files of 1 s", short, f"the same sound in {jobs} files", long


def write_pairs(sounds: list[Path], folder: Path) -> Path:
    """Copies the sounds, each with a TextGrid of its phones."""
    for sound in sounds:
        copy = folder / sound.parent.name / sound.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sound, copy)
        grid = textgrid.Textgrid()
        grid.addTier(textgrid.IntervalTier("phones", read_phones(sound.with_suffix(".phn"))))
        grid.save(str(copy.with_suffix(".TextGrid")), "long_textgrid", includeBlankSpaces=True)
    return folder


def spread(sounds: list[Path], count: int | None) -> list[Path]:
    return sounds if count is None else sounds[:: max(1, len(sounds) // count)][:count]


def seconds(module: str, *arguments: object) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", module, *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def lines(path: Path) -> int:
    return path.read_bytes().count(b"\n")
