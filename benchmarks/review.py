"""The speed of `rtfront review`, `normalize` and `plot` on a small table and on a large one.

The table repeats the rows of a few LibriSpeech files under new speakers' names. The page runs in
Chromium. The waits are wall time, so run it on a quiet machine.
"""

import csv
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.corpus import seconds, spread, write_pairs
from benchmarks.tables import Rows, table
from models.corpora import data_folder

_DECISIONS = 20
_SHOWN = "document.querySelector('#queue [aria-current=true]').dataset.token"
_PANDAS = """import sys, pandas
table = pandas.read_csv(sys.argv[1])
for f in ("f1", "f2", "f3"):
    own = table.groupby("speaker")[f]
    table[f + "_lobanov"] = (table[f] - own.transform("mean")) / own.transform("std")
table.to_csv(sys.argv[2], index=False)"""
_COST = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)"""


@table("rows | `review`: first token on show | a key to the next | `--apply` | `plot`", timed=True)
def waits(rows: int = 100_000) -> Rows:
    with _measured() as measured, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in (1000, rows):
            path = repeated(measured, size)
            taken = [*on_the_page(path, browser.new_page())]
            taken += seconds("rtfront", "review", path, "--apply"), seconds("rtfront", "plot", path)
            yield f"{size:,}", *(f"{each:.2f}" for each in taken)


@table("rows | `normalize`, CPU s | MB | a pandas script, CPU s | MB | times faster", timed=True)
def normalizing(rows: int = 100_000) -> Rows:
    with _measured() as measured:
        for size in (rows, 5 * rows):
            path = repeated(measured, size)
            ours = cost("-m", "rtfront", "normalize", path, "-o", path.with_suffix(".ours.csv"))
            theirs = cost("-c", _PANDAS, path, path.with_suffix(".theirs"))
            figures = (f"{ours[0]:.2f}", ours[1], f"{theirs[0]:.2f}", theirs[1])
            yield f"{size:,}", *figures, theirs[0] / ours[0]


@contextmanager
def _measured() -> Iterator[Path]:
    sounds = spread(sorted((data_folder() / "librispeech").rglob("*.ogg")), 25)
    with tempfile.TemporaryDirectory() as scratch:
        corpus, measured = write_pairs(sounds, Path(scratch, "corpus")), Path(scratch, "all.csv")
        seconds("rtfront", "measure", corpus, "-o", measured, "--quiet")
        yield measured


def cost(*arguments: object) -> tuple[float, int]:
    """CPU seconds and peak MB of a Python program."""
    # Linux counts a parent's memory toward its child's peak, so a small one starts it.
    command = [sys.executable, "-c", _COST, sys.executable, *map(str, arguments)]
    cpu, kilobytes = subprocess.check_output(command).split()
    return float(cpu), round(int(kilobytes) * 1024 / 1e6)


def repeated(measured: Path, size: int) -> Path:
    with measured.open(newline="") as file:
        rows = list(csv.DictReader(file))
    copies = (
        row | {"speaker": f"s{n}", "token": f"{row['token']}-{n}"} for n in count() for row in rows
    )
    path = measured.with_name(f"{size}.csv")
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(islice(copies, size))
    return path


def on_the_page(path: Path, page: Page) -> tuple[float, float]:
    command = [sys.executable, "-m", "rtfront", "review", str(path), "--port=0", "--no-browser"]
    started = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            page.goto(re.findall(r"http://\S+", server.stderr.readline())[0])
            page.wait_for_selector("#analyses button")
            opened, steps = time.perf_counter() - started, []
            for _ in range(_DECISIONS):
                shown, started = page.evaluate(_SHOWN), time.perf_counter()
                page.keyboard.press("a")
                page.wait_for_function(f"shown => {_SHOWN} != shown", arg=shown)
                steps.append(time.perf_counter() - started)
        finally:
            server.terminate()
    page.close()
    return opened, median(steps)
