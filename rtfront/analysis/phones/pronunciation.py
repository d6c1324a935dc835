"""A word's phones as the sounds that landmarks come from."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rtfront.analysis.phones.spelling import spelled
from rtfront.analysis.phones.table import BY_IPA, nearest
from rtfront.analysis.phones.vowel_chart import CHART, VowelSound, ipa_vowel, spelled_out
from rtfront.errors import InputError


class ConsonantSound(NamedTuple):
    manner: str
    place: str
    voiced: bool


Sound = VowelSound | ConsonantSound

# The landmarks that these most often have, where the table of phones leaves it open.
_USUALLY = {
    "h": ConsonantSound("glottal", "glottal", False),
    "ʔ": ConsonantSound("glottal", "glottal", True),
    "r": ConsonantSound("glide", "rhotic", True),
    "ʋ": ConsonantSound("glide", "labial", True),
    "ʁ": ConsonantSound("fricative", "dorsal", True),
    "ɣ": ConsonantSound("fricative", "dorsal", True),
    "ɲ": ConsonantSound("nasal", "alveolar", True),
}
_VOWEL, _MARKS = f"[{''.join(CHART)}]", "[\u0300-\u036f]*"
# A diphthong's second letter is a close vowel, or is marked as non-syllabic.
_IPA_PHONE = re.compile(
    f"{_VOWEL}{_MARKS}[ː˞]*(?:{_VOWEL}(?={_MARKS}\u032f)|[ɪʊʏiu](?!{_MARKS}ː))?{_MARKS}[ː˞]*"
    "|c\u0327|."
)


def phones(pronunciation: str) -> list[Sound]:
    """An affricate gives two."""
    return [sound for phone in spelled(pronunciation) for sound in _sounds(phone.ipa)]


@lru_cache(maxsize=4096)
def _sounds(ipa: str) -> tuple[Sound, ...]:
    # Plain letters may be mistyped ARPABET.
    if ipa.isascii() and len(ipa) > 1 and not set(ipa) & set("aeiouy") and ipa[1] not in "fsz":
        raise InputError(f"{ipa!r} is not a phone; write ARPABET (f ay v) or IPA (f aɪ v)")
    return tuple(sound for symbol in _IPA_PHONE.findall(spelled_out(ipa)) for sound in _of(symbol))


def _of(symbol: str) -> Iterable[Sound]:
    if symbol[0] in CHART:
        return [ipa_vowel(symbol)]
    letters = "ʔ" if symbol == "ʔ" else nearest(symbol.replace("c\u0327", "ç")) or ""
    return map(_consonant, letters)


def _consonant(letter: str) -> ConsonantSound:
    if letter in _USUALLY:
        return _USUALLY[letter]
    segment = BY_IPA[letter]
    return ConsonantSound(segment.manner, str(segment.place), segment.features["voiced"])
