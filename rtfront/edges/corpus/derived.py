"""The columns that depend on a whole table: normalized formants, and doubt."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from rtfront.analysis.doubt import doubts
from rtfront.analysis.normalization import BY_SPEAKER, METHODS, normalized
from rtfront.edges.corpus.table import Table
from rtfront.errors import InputError

_FEWEST_VOWELS = 3

_SENTENCES = {
    "lobanov": "Formants were normalized as z-scores within each speaker (Lobanov's method).",
    "nearey": "Each formant was divided by its speaker's geometric mean of F1 to F3 "
    "(Nearey's method).",
    "bark": "Formants were converted to Bark by Traunmüller's formula.",
}


def parse_methods(given: str | Iterable[str] | None) -> tuple[str, ...]:
    text = given if isinstance(given, str) else ",".join(given or ())
    methods = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    for method in methods:
        if method not in METHODS:
            raise InputError(f"There is no normalization {method!r}. Use {', '.join(METHODS)}.")
    return methods


def describe_methods(methods: Sequence[str]) -> str:
    return " ".join(_SENTENCES[method] for method in methods)


def normalized_columns(
    table: Table, methods: Sequence[str], *, strict: bool = True
) -> dict[str, np.ndarray]:
    hertz, speakers = table.formants(), codes(table.text("speaker"))
    if strict and set(methods) & set(BY_SPEAKER):
        _check_speakers(table, hertz)
    return {
        f"f{n}_{method}": column.round(5)
        for method in methods
        for n, column in enumerate(normalized(method, hertz, speakers).T, 1)
    }


def _check_speakers(table: Table, hertz: np.ndarray) -> None:
    """Among few vowels, a normalized value says more about the list than about the vowel."""
    if "speaker" not in table:
        raise InputError(f"{table.name} has no column named speaker. Add one, to normalize by it.")
    vowels: dict[str, set[str]] = defaultdict(set)
    labels = table.text(table.vowel_column if table.vowel_column in table else "f1")
    for speaker, label, f1 in zip(table.text("speaker"), labels, hertz[:, 0], strict=True):
        if f1 > 0:
            vowels[speaker].add(label)
    for speaker, kinds in vowels.items():
        if len(kinds) < _FEWEST_VOWELS:
            raise InputError(
                f"{table.name}: the speaker {speaker!r} has only {len(kinds)} different vowels, "
                f"and normalizing needs {_FEWEST_VOWELS}. Check the column speaker, and normalize "
                "before you leave vowels out."
            )


def doubt_column(table: Table, jumps: np.ndarray | None = None) -> np.ndarray:
    """Without `jumps`, as for a table that is already written, the other two cues decide."""
    hertz = table.formants()
    uncertainty = np.column_stack([table.numbers(f"f{n}_uncertainty") for n in (1, 2, 3)])
    labels = table.text(table.vowel_column)
    vowels = codes(zip(labels, table.text("point"), strict=True))
    jumps = np.full_like(hertz, np.nan) if jumps is None else jumps
    return doubts(hertz, uncertainty, jumps, codes(table.text("speaker")), vowels).round(4)


def codes(cells: Iterable[object]) -> np.ndarray:
    """The same number, from 0 up, for equal cells."""
    seen: dict[object, int] = {}
    return np.array([seen.setdefault(cell, len(seen)) for cell in cells], int)
