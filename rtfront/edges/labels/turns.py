"""Tells what is said from the times and the speakers' names that stand beside it."""

import re
from collections import Counter
from typing import NamedTuple

_CLOCK = r"\d+:\d\d[\d:.,]*"
_TIME = rf"[\[(]?{_CLOCK}(?:\s*[-–]\s*{_CLOCK})?[\])]?"
_NAME = r"\[?([^\W\d_][\w.'’#-]*(?:,? [\w.'’#-]+){0,3}?)\]?(?: \([^\d()]+\))?"
# "Ann:", perhaps in bold, with a time, or after a line's number or a caption's dash.
_LABEL = re.compile(
    rf"\s*(?:\d+\.?\s+)?(?:{_TIME}\s*)?[-*>\s]*"
    rf"(?:<v[^ >]* ([^>]+)>|{_NAME}(?:\s*{_TIME})?\**\s?:(?=[\s*]|[^\W\d_a-z]|$))"
)
# A line of only a name and a time, as meeting recorders put above each turn.
_HEADING = re.compile(rf"\s*(?:{_TIME}\s+{_NAME}|{_NAME}\s+{_TIME})\s*$")
_STARTS_WITH_TIME = re.compile(rf"\s*{_TIME}")
_ONLY_A_TIME = re.compile(rf"\s*{_TIME}\s*$")
_NUMBER = re.compile(r"[\d:.,\s-]*")
# As HTK and TIMIT put them before the words.
_TWO_TIMES = re.compile(r"\s*[\d.,]+\s+(?:\d+[.,]\d+|\d{4,})\s+(?=.*[^\W\d])")


class Turn(NamedTuple):
    # Empty where it is not told.
    speaker: str
    text: str


def turns(lines: list[str]) -> list[Turn]:
    """A name at the start of a line tells who speaks from there on, whatever its capitals."""
    filled = [line for line in lines if line.strip() and not _ONLY_A_TIME.match(line)]
    found: list[tuple[str, list[str]]] = [("", [])]
    spellings: dict[str, str] = {}
    for name, text in _table(filled) or _dialogue(_without_times(filled)):
        if name:
            found.append((spellings.setdefault(name.casefold(), name), []))
        found[-1][1].append(text)
    return [Turn(name, "\n".join(texts)) for name, texts in found]


def _table(lines: list[str]) -> list[Turn]:
    """Rows with tabs, as from ELAN, FAVE, Audacity or a spreadsheet. Empty for other text."""
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines]
    if len({len(row) for row in rows}) != 1 or len(rows[0]) == 1:
        return []
    if len(rows) > 1 and len(_of_words(rows[1:])) < len(_of_words(rows[:1])) == len(rows[0]):
        del rows[0]  # the names of the columns
    worded = _of_words(rows) or [len(rows[0]) - 1]
    # Names come again, and what is said seldom does.
    said = max(worded, key=lambda at: (len({row[at] for row in rows}), at))
    has_times = any(row[at] for row in rows for at in range(len(row)) if at not in worded)
    if worded[0] == said:
        return _dialogue([row[said] for row in rows]) if len(worded) == 1 else []
    named = [Turn(row[worded[0]].rstrip(":"), row[said]) for row in rows]
    return named if has_times or len({name for name, _ in named}) < len(rows) else []


def _of_words(rows: list[list[str]]) -> list[int]:
    columns = enumerate(zip(*rows, strict=True))
    return [at for at, cells in columns if not all(map(_NUMBER.fullmatch, cells))]


def _without_times(lines: list[str]) -> list[str]:
    times = list(filter(None, map(_TWO_TIMES.match, lines)))
    return [match.string[match.end() :] for match in times] if len(times) == len(lines) else lines


def _dialogue(lines: list[str]) -> list[Turn]:
    labelled = list(map(_labelled, lines, [*lines[1:], ""]))
    counts = Counter(name.casefold() for name, _ in labelled)
    # "He said:" names nobody, unless it comes again in what is a dialogue anyway.
    is_label = [bool(n) and (_is_a_name(n) or counts[n.casefold()] > 1) for n, _ in labelled]
    recurs = any(_is_a_name(name) and counts[name.casefold()] > 1 for name, _ in labelled if name)
    count = sum(is_label)
    # "Title:" and "Date:" may stand above one person's text.
    is_head = all(is_label[:count]) and count < len(lines)
    if not (recurs or (count > 1 and is_label[0] and not is_head)):
        return [Turn("", line) for line in lines]
    return [
        turn if yes else Turn("", line)
        for turn, yes, line in zip(labelled, is_label, lines, strict=True)
    ]


def _labelled(line: str, following: str) -> Turn:
    heading = not _STARTS_WITH_TIME.match(following) and following and _HEADING.match(line)
    if found := _LABEL.match(line) or heading:
        return Turn(" ".join((found[1] or found[2]).split()), line[found.end() :].lstrip("*"))
    return Turn("", line)


def _is_a_name(name: str) -> bool:
    return " " not in name or not name.split()[-1].islower()
