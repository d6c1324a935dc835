"""Reads a dictionary in the format of CMU or of the Montreal Forced Aligner."""

import re
from pathlib import Path

from rtfront.edges.text import read_text
from rtfront.errors import InputError

_VARIANT = re.compile(r"(?<=.)\(\d+\)$")
# The Montreal format may have up to four probabilities before the phones.
_PROBABILITIES = re.compile(r"(?:\d+(?:\.\d+)?(?:e-?\d+)?\s+){0,4}")
# As a spreadsheet saves two columns, of which the second may be in quotes.
_CELLS = re.compile(r'"?([^\s",;]+)"?(?:[,;]|(?<=")\s)"?([^\s\d",;][^",;]*)"?[,;\s]*')
_HEADER = re.compile(r"\W*words?\W+(?:phone(?:me)?s|pronunciations?|ipa|arpabet)\W*", re.I)
_NOISES = ("spn", "sil", "sp", "nsn")


def read_dictionary(path: Path) -> dict[str, list[str]]:
    """A line has a word, then its phones with spaces between them."""
    words: dict[str, list[str]] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        cells = _CELLS.fullmatch(line)
        entry = list(cells.groups()) if cells else line.partition(" # ")[0].split(maxsplit=1)
        if not entry or entry[0].startswith((";;;", "#")) or _HEADER.fullmatch(line):
            continue
        if len(entry) == 1:
            raise InputError(
                f"Line {number} of {path} has no phones. Write a word, a space, and its phones."
            )
        phones = _PROBABILITIES.sub("", entry[1], count=1).strip()
        if phones.lower() not in _NOISES:
            words.setdefault(_VARIANT.sub("", entry[0]), []).append(phones)
    if not words:
        raise InputError(f"{path} has no words. Write one a line, each with its phones.")
    return words
