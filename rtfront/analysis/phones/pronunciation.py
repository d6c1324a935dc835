"""Reads a word's phones, in ARPABET or IPA."""

import re
from functools import lru_cache
from typing import NamedTuple

from rtfront.analysis.phones import vowel_chart
from rtfront.analysis.phones.vowel_chart import CHART, VowelSound, ipa_vowel, is_mark, spelled_out
from rtfront.errors import InputError


class ConsonantSound(NamedTuple):
    manner: str
    place: str
    voiced: bool


Sound = VowelSound | ConsonantSound

# By manner and place: the voiceless letters, and the voiced.
_LETTERS = {
    "stop": {
        "labial": ("p", "bɓ"),
        "alveolar": ("tʈ", "dɖɗ"),
        "dorsal": ("ckq", "ɟɡgɢʄɠ"),
    },
    "fricative": {
        "labial": ("fɸ", "vβ"),
        "dental": ("θ", "ð"),
        "alveolar": ("s", "z"),
        "postalveolar": ("ʃʂɕɬ", "ʒʐʑɮ"),
        "dorsal": ("çxχħɧ", "ʝɣʁʕʀ"),
    },
    "nasal": {"labial": ("", "mɱ"), "alveolar": ("", "nɳɲ"), "dorsal": ("", "ŋɴ")},
    "glide": {
        "labial": ("", "wʍʋɰ"),
        "palatal": ("", "jɥ"),
        "lateral": ("", "lɫɭʎʟ"),
        "rhotic": ("", "rɹɻɾɽɺ"),
    },
    "glottal": {"glottal": ("hɦ", "ʔ")},
}
_CONSONANTS = {
    letter: ConsonantSound(manner, place, bool(voiced))
    for manner, places in _LETTERS.items()
    for place, pair in places.items()
    for voiced, letters in enumerate(pair)
    for letter in letters
}
_ARPABET_VOWELS = vowel_chart.ARPABET | {"ix": "ɪ", "ux": "u", "axr": "ɚ", "ax-h": "ə"}
ARPABET_CONSONANTS = (
    {letter: letter for letter in "pbtdkgfvszmnlrwh"}
    | {"ch": "tʃ", "jh": "dʒ", "th": "θ", "dh": "ð", "sh": "ʃ", "zh": "ʒ", "hh": "h", "ng": "ŋ"}
    | {"y": "j", "dx": "d", "nx": "n", "hv": "h", "wh": "w", "q": "ʔ"}
)
ARPABET = _ARPABET_VOWELS | ARPABET_CONSONANTS | {"el": "əl", "em": "əm", "en": "ən", "eng": "əŋ"}
_LIGATURES = str.maketrans({"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ"})
_VOWEL, _MARKS = f"[{''.join(CHART)}]", "[\u0300-\u036f]*"
# A diphthong's second letter is a close vowel, or is marked as non-syllabic.
_IPA_PHONE = re.compile(
    f"{_VOWEL}{_MARKS}[ː˞]*(?:{_VOWEL}(?={_MARKS}\u032f)|[ɪʊʏiu](?!{_MARKS}ː))?{_MARKS}[ː˞]*|."
)
_SEPARATORS = frozenset("./[]()-‿|‖")


def phones(pronunciation: str) -> list[Sound]:
    """ARPABET has spaces between its phones, and IPA may have. An affricate gives two phones."""
    tokens = pronunciation.split()
    # ASCII is ARPABET if it is in capitals or has one of its vowels: "t y" is French.
    if pronunciation.isascii() and any(map(_shows_arpabet, tokens)):
        groups = map(_arpabet_phone, tokens)
    else:
        one_each = pronunciation.isascii() and len(tokens) > 1
        groups = map(_ipa_phone if one_each else _ipa_phones, tokens)
    found = [sound for group in groups for sound in group]
    if not found:
        raise InputError('it has no phones; write them as in "f ay v" or "faɪv"')
    return found


@lru_cache(maxsize=1024)
def _shows_arpabet(token: str) -> bool:
    return token.isupper() or token.rstrip("012") in _ARPABET_VOWELS


@lru_cache(maxsize=1024)
def _arpabet_phone(token: str) -> tuple[Sound, ...]:
    name = token.lower()
    if name[-1] in "012" and name[:-1] in _ARPABET_VOWELS:
        name = "ax" if name == "ah0" else name[:-1]
    if name not in ARPABET:
        raise InputError(f"{token!r} is not an ARPABET phone; choose from {' '.join(ARPABET)}")
    return _ipa_phones(ARPABET[name])


def _ipa_phone(token: str) -> tuple[Sound, ...]:
    """Plain letters with spaces between them may be mistyped ARPABET, so each must be one phone."""
    found = _ipa_phones(token)
    manners = [getattr(sound, "manner", None) for sound in found]
    if len(found) > 1 and (manners != ["stop", "fricative"] and any(manners)):
        raise InputError(f"{token!r} is not a phone; write ARPABET (f ay v) or IPA (f aɪ v)")
    return found


@lru_cache(maxsize=4096)
def _ipa_phones(text: str) -> tuple[Sound, ...]:
    spelling = spelled_out(text).translate(_LIGATURES).replace("c\u0327", "ç")
    return tuple(filter(None, map(_sound, _IPA_PHONE.findall(spelling))))


@lru_cache(maxsize=1024)
def _sound(symbol: str) -> Sound | None:
    if symbol[0] in CHART:
        return ipa_vowel(symbol)
    if symbol in _CONSONANTS:
        return _CONSONANTS[symbol]
    if is_mark(symbol) or symbol in _SEPARATORS:
        return None
    raise InputError(f"{symbol!r} is not a known phone; write ARPABET (f ay v) or IPA (faɪv)")
