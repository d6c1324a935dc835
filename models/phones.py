"""The labels of training speech: the table's phones in IPA, with a stop's closure apart."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from models.corpora import Phone
from rtfront.analysis.phones.graphs import STATES
from rtfront.analysis.phones.table import BY_IPA, NUMBER, nearest, of_manner

ANY_VOWEL, ANY_CONSONANT = "vowel", "consonant"  # labels that name no one phone
UNRELEASED = "\u031a"
UNKNOWN = 255  # in place of a number

VOWELS, STOPS, FRICATIVES = of_manner("vowel"), of_manner("stop"), of_manner("fricative")
NASALS, GLIDES, AFFRICATES = of_manner("nasal"), of_manner("glide"), of_manner("affricate")
# Each of these may have a landmark or none, where [h] never has one.
VARIABLE = tuple(phone for phone in of_manner("variable") if phone != "h")
# The longest that a phone's first and last states are, in seconds. Each is otherwise a third.
_EDGE = 0.04


class Label(str):
    """A piece of a phone, such as a closure, with what the teacher made of the whole phone."""

    phone: str
    begins: bool  # it is the phone's first piece
    # The likeliest other phone, and its share of the two.
    rival: str
    doubt: float

    def piece(self, text: str, begins: bool = True) -> Self:
        made = type(self)(text)
        vars(made).update(vars(self), begins=begins)
        return made


def labelled(phone: str, rival: str, doubt: float) -> Label:
    label = Label(phone)
    label.phone, label.begins, label.rival, label.doubt = phone, True, rival, doubt
    return label


def phone_class(label: str) -> str | None:
    return None if label in (ANY_VOWEL, ANY_CONSONANT) else nearest(label)


def is_vowel(label: str) -> bool:
    return label == ANY_VOWEL or phone_class(label) in VOWELS


def in_english(phone: str) -> str:
    name = BY_IPA[phone].arpabet
    return next(s.ipa for s in BY_IPA.values() if s.is_english and s.arpabet == name)


def state_targets(phones: Sequence[Phone], times: np.ndarray) -> np.ndarray:
    """For each time: its state's column, the rival's, and the rival's share of 255.

    What no phone covers is a pause.
    """
    whole: list[tuple[float, float, Label | None]] = []
    for start, end, label in phones:
        if not isinstance(label, Label):
            name = phone_class(label)
            whole.append((start, end, labelled(name, name, 0) if name else None))
        elif label.begins or not whole or abs(whole[-1][1] - start) > 1e-3:
            whole.append((start, end, label))
        else:
            whole[-1] = whole[-1][0], end, label
    starts, ends = np.array([(-1, -1), *(phone[:2] for phone in whole)], float).T
    known = [(0, 0, 0.0)] + [
        (NUMBER[label.phone], NUMBER[label.rival], label.doubt) if label else (-1, -1, 0)
        for _, _, label in whole
    ]
    at = np.searchsorted(np.maximum.accumulate(starts), times, "right") - 1
    rows = np.array(known)[np.where(times < ends[at], at, 0)]
    # Pauses that touch are one.
    changes = np.flatnonzero(np.diff(at * (rows[:, 0] != 0), prepend=-1, append=-1))
    lengths = np.diff(changes)
    place, length = np.arange(len(times)) - changes[:-1].repeat(lengths), lengths.repeat(lengths)
    edge = np.clip(np.round(length / STATES), 1, round(100 * _EDGE))
    state = np.where(place < edge, 0, np.where(place < length - edge, 1, 2))[:, None]
    columns = np.where(rows[:, :2] < 0, UNKNOWN, STATES * rows[:, :2] + state)
    return np.column_stack([columns, 255 * rows[:, 2]]).astype(np.uint8)
