import csv
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.files.helpers import command

VOWELS = {
    "i": (300, 2250, 3000, 3600),
    "a": (720, 1200, 2550, 3500),
    "u": (330, 850, 2350, 3400),
    "ai": ((720, 1200, 2550, 3500), (380, 2050, 2750, 3500)),
}
HOSTILE = "=<img src=x onerror=alert(1)>"


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, **dialect):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)


@contextmanager
def serving(*arguments):
    """`rtfront review` on a port of its own: its process, with the page's address as `url`."""
    line = command("review", "--port=0", *arguments)
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.url = re.search(r"http://\S+", process.stderr.readline())[0]
            yield process
        finally:
            process.kill()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
