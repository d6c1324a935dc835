"""The vowel features, their values for any vowel, and the record that holds them."""

from dataclasses import dataclass, field
from typing import Literal

from rtfront.analysis.phones.table import VOWEL_FEATURES
from rtfront.analysis.phones.vowel_chart import CHART, Direction, VowelSound

Value = Literal["+", "-", "?"]

# These take the whole vowel to tell.
WHOLE_NAMES = ("nasal", "reduced")
NAMES = tuple(name for name in VOWEL_FEATURES if name not in WHOLE_NAMES)
# A value is + or - when that sign is at least this likely.
SURE = 0.75


@dataclass(frozen=True, slots=True, kw_only=True)
class Features:
    """The distinctive features of one vowel."""

    # The `time` of its landmark.
    landmark_time: float
    # The probability of +, where + and - are equally likely beforehand.
    high: float
    low: float
    back: float
    round: float
    tense: float
    rhotic: float
    # Each feature's value, by its name.
    values: dict[str, Value]
    # The likeliest vowel of the inventory, and its probability. Only English has ARPABET names.
    ipa: str
    arpabet: str | None
    vowel_probability: float
    # Of each vowel of the inventory, by its IPA symbol.
    probabilities: dict[str, float] = field(default_factory=dict)
    # These three are None unless the whole vowel was heard.
    nasal: float | None = None
    reduced: float | None = None
    direction: Direction | None = None
    # The `stream` and `seq` of the landmark's message, if another process published it.
    landmark_stream: str | None = None
    landmark_seq: int | None = None


def value(probability: float) -> Value:
    return "+" if probability >= SURE else "-" if probability <= 1 - SURE else "?"


def features_of(vowel: VowelSound) -> dict[str, bool]:
    """Whether each feature is +. Those that the vowel leaves unspecified are left out."""
    reduced = vowel.letter == "ə" and not (vowel.offglide or vowel.long)
    if vowel.rhotic:
        return {"rhotic": True, "nasal": vowel.nasal}
    openness, backness, rounded = CHART[vowel.letter]
    signs = {"high": openness <= 1, "round": rounded, "rhotic": False, "nasal": vowel.nasal}
    if vowel.letter != "ɐ":  # full in some languages, and reduced in others
        signs["reduced"] = reduced
    if vowel.arpabet == "ao":  # the American vowel is more open than its letter
        signs["low"] = True
    elif vowel.letter not in "ɐɔ":
        signs["low"] = openness >= 5
    if backness != 2:
        signs["back"] = backness > 2
    if openness < 5 and vowel.arpabet != "ao":
        signs["tense"] = openness in (0, 2)
    return signs
