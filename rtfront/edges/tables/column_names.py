"""Which of a table's columns holds what, whichever program or person named them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from rtfront.errors import InputError

FORMANTS = ("f1", "f2", "f3", "f4")
# What `analyze --features` makes of a vowel's formants.
VALUES = {f"{name}_value": name for name in ("high", "low", "back", "round", "tense", "rhotic")}
FEATURES = (*VALUES.values(), "ipa", "arpabet", "vowel_probability")
WHOLE_FEATURES = ("nasal", "reduced", "direction")
# What rtfront reads, and other programs' names for it.
_OTHER_NAMES = {
    "file": "file_?name|file_?path|sound_?file|audio_?file|recording",
    "speaker": "(speaker|subject|subj|participant|talker)_?(id|name|code)?",
    "phone": "phoneme|segment|(phone|vowel)_?label",
    "start": "(phone|vowel|segment)?_?(start|begin|beg)_?(time)?|xmin|tmin",
    "end": "(phone|vowel|segment)?_?end_?(time)?|xmax|tmax",
    **{f: f"{f}_?(mid|midpoint|middle|50|50%)" for f in FORMANTS},
}
READ = (*_OTHER_NAMES, "vowel", "label", "word", "point", "time", "channel")
NUMERIC = re.compile(
    r"start|end|duration|point|time|decided_at|onset|confidence|level|doubt|stress|b[1-4]"
    r"|channel|offset"
    r"|f[0-4](_(uncertainty|slope|middle|lobanov|nearey|bark|dct\d+))?"
)
_TEXT = {*READ, "token", "previous", "next", "guessed_speaker", "review", "set_by_hand"} - {"phone"}
_UNIT = re.compile(r"_(hz|s|sec|seconds)$")


def is_reserved(column: str) -> bool:
    """Whether a column of this name could be taken for one that rtfront writes."""
    return _plain(column) in _TEXT or bool(NUMERIC.fullmatch(_plain(column)))


def candidates(header: Iterable[str], named: Mapping[str, str]) -> dict[str, list[str]]:
    """For each of `READ` that the header has, the columns that fit it best.

    Best is the one that the user named, then rtfront's own name, then that in another spelling such
    as "F1 (Hz)", then another program's name.
    """
    header = list(header)
    fits: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for column in (column for column in header if column not in named.values()):
        plain = _plain(column)
        if plain in READ:
            # Beside f1, an F1 may well be the same formant, corrected.
            fits[plain][column != plain or plain in FORMANTS].append(column)
        for name in (name for name, other in _OTHER_NAMES.items() if re.fullmatch(other, plain)):
            fits[name][2].append(column)
    best = {name: ranks[min(ranks)] for name, ranks in fits.items() if name not in named}
    return best | {name: [column] for name, column in named.items() if column and column in header}


def parse_names(given: Mapping[str, str] | Iterable[str] | None) -> dict[str, str]:
    """From a mapping, or from texts such as "f1=F1_20". No column after the sign means none."""
    pairs = given.items() if isinstance(given, Mapping) else (t.split("=", 1) for t in given or ())
    named = {}
    for name, *column in pairs:
        if _plain(name) not in READ or not column:
            raise InputError(
                f"The column {name!r} is not given as NAME=COLUMN, like f1=F1_20. "
                f"NAME is one of {', '.join(READ)}."
            )
        named[_plain(name)] = column[0].strip()
    return named


def _plain(column: str) -> str:
    return _UNIT.sub("", "_".join(re.findall(r"[^\s_.@()\[\]-]+", column.lower())))
