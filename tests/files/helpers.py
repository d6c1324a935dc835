"""Builds recordings and TextGrids, and runs the command line as a user would."""

import csv
import io
import json
import shutil
import subprocess
import sys

import numpy as np
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call

from tests import sounds

RATE = sounds.RATE
FORMANTS = {"i": (300, 2250, 3000), "a": (720, 1200, 2550), "u": (330, 850, 2350)}


def vowel(quality, f0=120, scale=1.0):
    return sounds.vowel(0.2, scale * np.array([*FORMANTS[quality], 3500]), f0)


def write_textgrid(path, tiers, end, *, start=0, short=False):
    """Has Praat write it. `tiers` is a list of (name, [(start, end, label)]); a dict is points."""
    grid = call("Create TextGrid", start, end, "unused", "")
    for number, (name, intervals) in enumerate(tiers, 2):
        if not isinstance(intervals, list):
            call(grid, "Insert point tier", number, name)
            for time, label in (intervals or {(start + end) / 2: "H*"}).items():
                call(grid, "Insert point", number, time, label)
            continue
        call(grid, "Insert interval tier", number, name)
        for time in {time for interval in intervals for time in interval[:2]} - {start, end}:
            call(grid, "Insert boundary", number, time)
        for left, right, label in intervals:
            interval = call(grid, "Get interval at time", number, (left + right) / 2)
            call(grid, "Set interval text", number, interval, label)
    call(grid, "Remove tier", 1)
    grid.save(str(path), parselmouth.Data.FileFormat.SHORT_TEXT if short else "TEXT")
    return path


def in_a_row(*labels, each=0.2):
    return [(round(n * each, 9), round((n + 1) * each, 9), label) for n, label in enumerate(labels)]


def write_pair(path, labels=("IY1", "AA1", "UW0"), scale=1.0):
    """Writes [i a u], and a TextGrid beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.concatenate([vowel(q, scale=scale) for q in "iau"]), RATE)
    write_textgrid(path.with_suffix(".TextGrid"), [("phones", in_a_row(*labels))], 0.6)
    return path


def ffmpeg(*arguments):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs the ffmpeg program")
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def command(*arguments):
    return [sys.executable, "-m", "rtfront", *map(str, arguments)]


def rtfront_run(*arguments, cwd=None):
    return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", cwd=cwd)


def json_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))
