"""The usual fifteen shapes of an avatar's mouth, and which phones have each."""

from typing import get_args

from rtfront.analysis.events import VisemeName
from rtfront.analysis.phones.table import SEGMENTS, Segment
from rtfront.analysis.phones.vowel_chart import CHART

VISEMES: tuple[VisemeName, ...] = get_args(VisemeName)

_BY_MANNER_AND_PLACE: dict[tuple[str, str | None], VisemeName] = {
    ("stop", "labial"): "PP",
    ("nasal", "labial"): "PP",
    ("glide", "labial"): "ou",
    ("glide", "palatal"): "ih",
    ("stop", "alveolar"): "DD",
    ("nasal", "alveolar"): "nn",
}
_BY_PLACE: dict[str | None, VisemeName] = {
    None: "sil",
    "labial": "FF",
    "dental": "TH",
    "alveolar": "SS",
    "postalveolar": "CH",
    "lateral": "nn",
    "palatal": "nn",
    "rhotic": "RR",
    "dorsal": "kk",
    "glottal": "E",  # [h] has the shape of a vowel
}


def _shapes(segment: Segment) -> tuple[VisemeName, VisemeName]:
    if segment.features.get("rhotic") and segment.manner == "vowel":
        return "RR", "RR"
    if segment.manner == "vowel":
        letters = [letter for letter in segment.ipa if letter in CHART]
        return _of_vowel(letters[0]), _of_vowel(letters[-1])
    shape = _BY_MANNER_AND_PLACE.get((segment.manner, segment.place), _BY_PLACE[segment.place])
    return shape, shape


def _of_vowel(letter: str) -> VisemeName:
    openness, backness, rounded = CHART[letter]
    if rounded:
        return "ou" if openness <= 1 else "oh"
    return "ih" if openness <= 1 else "aa" if openness >= 5 or backness > 2 else "E"


# By each phone's IPA: its shape, and the one that it ends in, which differs in a diphthong.
SHAPES = {segment.ipa: _shapes(segment) for segment in SEGMENTS}
