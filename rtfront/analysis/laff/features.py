"""The six vowel features, their values for English vowels, and the record that holds them."""

from dataclasses import dataclass
from typing import Literal

Value = Literal["+", "-", "?"]

NAMES = ("high", "low", "back", "round", "tense", "rhotic")
# By ARPABET name: the IPA letter, and a sign for each of NAMES. A dot leaves it unspecified.
VOWELS = {
    "iy": ("i", "+---+-"),
    "ih": ("ɪ", "+-----"),
    "ey": ("e", "----+-"),
    "eh": ("ɛ", "------"),
    "ae": ("æ", "-+--.-"),
    "aa": ("ɑ", "-++-.-"),
    "ao": ("ɔ", "-+++.-"),
    "ah": ("ʌ", "--+---"),
    "ow": ("o", "--+++-"),
    "uh": ("ʊ", "+-++--"),
    "uw": ("u", "+-+++-"),
    "er": ("ɝ", ".....+"),
}
# A value is + or - when that sign is at least this likely.
SURE = 0.75


@dataclass(frozen=True, slots=True, kw_only=True)
class Features:
    """The distinctive features of one landmark's vowel."""

    # The `time` of that landmark.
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
    # The likeliest vowel, and its probability.
    ipa: str
    arpabet: str
    vowel_probability: float
    # The `stream` and `seq` of the landmark's message, if another process published it.
    landmark_stream: str | None = None
    landmark_seq: int | None = None


def value(probability: float) -> Value:
    return "+" if probability >= SURE else "-" if probability <= 1 - SURE else "?"
