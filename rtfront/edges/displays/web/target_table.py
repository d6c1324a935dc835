"""Reads targets from a table: one that the page saved, one of `measure`, or one that was typed."""

from collections import Counter, defaultdict

import numpy as np

from rtfront.analysis.phones.inventories import CODES, Inventory, inventory
from rtfront.analysis.phones.vowel_chart import spelled_out
from rtfront.analysis.practice.targets import Target
from rtfront.edges.tables.reading import parse_table
from rtfront.errors import InputError

_NAME_COLUMNS = ("name", "label", "vowel", "phone", "ipa", "word", "target")
_MOST_TARGETS, _LONGEST_NAME = 40, 40


def read_targets(file_name: str, content: bytes, language: Inventory) -> list[Target]:
    """Rows to which a person gave the same name become one target, at their median.

    A symbol that rtfront guessed is no such name, so those rows stay apart if there is room.
    """
    table = parse_table(file_name, content, ("f1", "f2"))
    table = table.only([n for n, cell in enumerate(table.text("weak")) if cell.lower() != "true"])
    hertz = table.formants()
    if not (column := next((name for name in _NAME_COLUMNS if any(table.text(name))), None)):
        raise InputError(f"{file_name} names no targets. Give it a row for each, with a label.")
    if column == "label" and "stress" in table:  # or AA0, AA1 and AA2 would be three targets
        column = table.vowel_column
    names = [name[:_LONGEST_NAME] for name in table.text(column)]
    symbols = table.text("ipa") if "ipa" in table else names
    if column == "ipa" and "vowel_probability" in table and len(table) <= _MOST_TARGETS:
        # A doubtful symbol is not demanded of a learner: the same sound might get its rival.
        rivals = table.text("rival")
        symbols = ["" if rival else ipa for ipa, rival in zip(names, rivals, strict=True)]
        names = _numbered(names)
    rows = defaultdict(list)
    for row in np.flatnonzero(~np.isnan(hertz[:, :2]).any(axis=1)).tolist():
        if not names[row]:
            raise InputError(f"{table.where(row)} has no {column}. Name it, or delete the row.")
        if hertz[row, 0] > hertz[row, 1]:
            raise InputError(f"{table.where(row)}: f1 is above f2. Check the columns' order.")
        rows[names[row]].append(row)
    if not rows:
        raise InputError(f"{file_name} has no row with both f1 and f2. Give them in Hz.")
    if len(rows) > _MOST_TARGETS:
        raise InputError(f"{file_name} has {len(rows)} targets. Keep at most {_MOST_TARGETS}.")
    targets = []
    for name, found in rows.items():
        f1, f2 = np.median(hertz[found, :2], axis=0).round(1).tolist()
        [(symbol, _)] = Counter(symbols[row] for row in found).most_common(1)
        targets.append(Target(name, f1, f2, _median(hertz[found, 2]), _ipa(symbol, language)))
    return targets


def _numbered(names: list[str]) -> list[str]:
    """By their order, which is all that a teacher knows them by."""
    return [name and f"{number} {name}" for number, name in enumerate(names, 1)]


def _median(hertz: np.ndarray) -> float | None:
    known = hertz[~np.isnan(hertz)]
    return round(float(np.median(known)), 1) if len(known) else None


def _ipa(label: str, language: Inventory) -> str | None:
    """Of any language, since that may be picked later. ARPABET may have a stress."""
    for vowel in (v for each in (language, *map(inventory, CODES)) for v in each.vowels):
        is_ipa = spelled_out(label.strip("/[]")) == spelled_out(vowel.ipa)
        if is_ipa or label.lower().rstrip("012") == vowel.arpabet:
            return vowel.ipa
    return None
