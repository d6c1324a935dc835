"""Reads a teacher's list: a text on each line, or the words of a minimal pair."""

import io
import re

from rtfront.edges.displays.web.messages import LONGEST_TEXT, MOST_RIVALS
from rtfront.edges.text import open_text
from rtfront.errors import InputError

_MOST_LINES = 500
# In a sentence a space follows a comma, and between a spreadsheet's cells none does.
_BETWEEN = re.compile(r"[\t/]|[,;](?!\s|(?<=\d,)\d)")
_HEADER = re.compile(r"(word|text|sentence)s?\W*\d?", re.IGNORECASE)


def read_list(file_name: str, content: bytes) -> list[list[str]]:
    try:
        lines = open_text(io.BytesIO(content)).read().splitlines()
    except UnicodeError:
        raise InputError(f"{file_name} is in an unknown encoding. Save it as UTF-8.") from None
    entries = []
    for number, line in enumerate(lines, 1):
        texts = [text for cell in _BETWEEN.split(line) if (text := cell.strip().strip('"'))]
        if not texts or (number == 1 and all(map(_HEADER.fullmatch, texts))):
            continue
        if not all(len(text) <= LONGEST_TEXT and "\0" not in text for text in texts):
            raise InputError(
                f"{file_name}, line {number} is no text of at most {LONGEST_TEXT} letters. "
                "Save the list as plain text, with one on each line."
            )
        if len(texts) > MOST_RIVALS + 1:
            raise InputError(f"{file_name}, line {number} has over {MOST_RIVALS + 1} texts.")
        entries.append(texts)
        if len(entries) > _MOST_LINES:
            raise InputError(f"{file_name} has over {_MOST_LINES} lines. Split it.")
    if not entries:
        raise InputError(f"{file_name} is empty. Put a word or a sentence on each line.")
    return entries
