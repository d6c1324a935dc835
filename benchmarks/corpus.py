"""The speed of the commands on files, as ratios in one run.

    python -m benchmarks.corpus [--files N] [--jobs N]

Each figure is the wall time of a whole command, start-up included, so run it on a quiet machine.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import numpy as np
import soundfile
from praatio import textgrid

from benchmarks import corpus_peers
from models.corpora import RATE, data_folder, read, read_phones
from rtfront.edges.jobs.runner import usable_cores


@click.command(help=__doc__)
@click.option(
    "--files", type=click.IntRange(min=1), help="Use only so many of LibriSpeech's files."
)
@click.option("--jobs", type=click.IntRange(min=1), default=usable_cores(), help="Cores for each.")
def main(files: int | None, jobs: int) -> None:
    sounds = spread(sorted((data_folder() / "librispeech").rglob("*.ogg")), files)
    with tempfile.TemporaryDirectory() as scratch:
        against_peers(sounds, Path(scratch), jobs)
        start_up(sounds, Path(scratch), jobs)
        one_file(sounds, Path(scratch))


def against_peers(sounds: list[Path], scratch: Path, jobs: int) -> None:
    corpus, out = write_pairs(sounds, scratch / "corpus"), scratch / "out.csv"
    ours = seconds("rtfront", "measure", corpus, "-o", out, "--jobs", jobs, "--quiet")
    vowels, theirs = lines(out) - 1, scratch / "theirs.csv"
    praat = seconds("benchmarks.corpus_peers", corpus, theirs, jobs)
    if lines(theirs) != vowels:
        raise SystemExit(f"The Praat script measured {lines(theirs)} vowels, and rtfront {vowels}.")
    print(f"measure: {vowels} vowels of {len(sounds)} files in {ours:.1f} s on {jobs} cores")
    print(f"  {praat / ours:.1f}x a parselmouth script, which took {praat:.1f} s")

    # Imported before the clock starts, since start-up would weigh too much on a subsample.
    import fasttrackpy  # noqa: F401

    sample = write_pairs(spread(sounds, jobs * max(1, len(sounds) // 150)), scratch / "sample")
    started = time.perf_counter()
    corpus_peers.measure_folder(corpus_peers.fast_track, sample, theirs, jobs)
    each = (time.perf_counter() - started) / (count := lines(theirs))
    print(f"  {each * vowels / ours:.0f}x fasttrackpy, at {1000 * each:.0f} ms a vowel ({count})")


def start_up(sounds: list[Path], scratch: Path, jobs: int) -> None:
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
    print(f"analyze: {count} one-second files in {short:.1f} s")
    print(f"  {short / long:.2f}x the time of the same sound in {jobs} files")


def one_file(sounds: list[Path], scratch: Path) -> None:
    """The best of several turns, against a script that lists Praat's values every 10 ms."""
    speech, path = np.concatenate([read(sound) for sound in sounds[:60]]), scratch / "one.wav"
    commands: dict[str, tuple[str, *tuple[object, ...]]] = {
        "Praat": ("benchmarks.praat_listing", path),
        "analyze": ("rtfront", "analyze", path, "--format", "csv", "--quiet"),
        "track": ("rtfront", "track", path, "--format", "csv"),
    }
    for part, turns in ((speech[RATE : 2 * RATE], 9), (speech[: 600 * RATE], 2)):
        soundfile.write(path, part, RATE)
        taken = [[seconds(*command) for command in commands.values()] for _ in range(turns)]
        best = dict(zip(commands, np.min(taken, axis=0), strict=True))
        praat = best.pop("Praat")
        print(f"one file of {len(part) / RATE:.0f} s, where a Praat script takes {praat:.2f} s")
        for name, ours in best.items():
            print(f"  {name} in {ours:.2f} s, {praat / ours:.2f}x")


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


if __name__ == "__main__":
    main()
