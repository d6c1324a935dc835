"""The speed of `rtfront review`, `normalize` and `plot` on a small table and on a large one.

The table repeats the rows of a few LibriSpeech files under new speakers' names. The page runs in
Chromium. Each figure is wall time, so run it on a quiet machine.
"""

import csv
import re
import shutil
import subprocess
import sys
import tempfile
import time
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


@table(
    "rows | `review`: first token on show | a key to the next | `--apply` | `normalize` "
    "| the same with pandas | `plot`",
    timed=True,
)
def waits(rows: int = 100_000) -> Rows:
    sounds = spread(sorted((data_folder() / "librispeech").rglob("*.ogg")), 25)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        measured = Path(scratch, "measured.csv")
        corpus = write_pairs(sounds, Path(scratch, "corpus"))
        seconds("rtfront", "measure", corpus, "-o", measured, "--quiet")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in (1000, rows):
            yield times(repeated(measured, size), size, browser.new_page())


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


def times(path: Path, size: int, page: Page) -> list[object]:
    taken = [*on_the_page(path, page), seconds("rtfront", "review", path, "--apply")]
    taken.append(seconds("rtfront", "normalize", path, "-o", path.with_suffix(".ours.csv")))
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", _PANDAS, path, path.with_suffix(".theirs")], check=True)
    taken += [time.perf_counter() - started, seconds("rtfront", "plot", path)]
    return [f"{size:,}", *(f"{each:.2f}" for each in taken)]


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
