"""The alphabets that aligners write. Each says what a label is, or that it doesn't know it."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple


class Phone(NamedTuple):
    # The label without its stress or tone, or None for a consonant.
    vowel: str | None = None
    # 0 none, 1 primary, 2 secondary.
    stress: int | None = None
    # A spelling that is possible here, but is the habit of another alphabet.
    unusual: bool = False


class Alphabet(NamedTuple):
    read: Callable[[str], Phone | None]
    # An alphabet of one language is considered only where some label has this in it.
    sign: str = ""


# Pauses, noises and markup, in any alphabet.
_NOT_A_PHONE = re.compile(
    r"|sil|sp|spn|nsn|pau|h#|ns|br|lg|cg|ls|silb|sile|(voc)?noise|laugh|iver|unknown|silence"
    r"|[#*_.…-]+|<.*>|\{.+\}|\[.+\]|\+.+\+",
    re.IGNORECASE,
)
# Kaldi marks a phone's place in its word.
_PLACE = re.compile(r"_[BIES]$")

# With TIMIT's additions, and Buckeye's nasalized vowels.
_ARPABET_VOWEL = re.compile(
    r"((?:a[aehowxy]|e[hry]|i[hxy]|o[wy]|u[hwx])n?|ax-h|axr)([012]?)", re.IGNORECASE
)
_ARPABET_CONSONANT = re.compile(
    r"[bdfghj-nqprstvwyz]|[cdhjstwz]h|[dn]x|ng|hv|tq|e[lmn]|eng|epi|[bdgkpt]cl", re.IGNORECASE
)

_IPA_VOWELS = frozenset("iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿɿʅɩɷ")
# Turned e, Cyrillic schwa, Greek epsilon and alpha, and dotless i get typed for their IPA twins.
_IPA_VOWELS |= frozenset("\u01dd\u04d9\u03b5\u03b1\u0131")
# Parts of diphthongs, as in "aj" and "ɑɹ".
_IPA_GLIDES = frozenset("jwɥɰɹ")
_NON_SYLLABIC = re.compile(".(?=[\u0300-\u036f]*[\u032f\u0311])")
# Diacritics, length, stress and tone, which leave a vowel a vowel.
_MARK_CATEGORIES = {"Mn", "Lm", "Sk", "Nd", "No", "Cf"}
_MARKS = frozenset(":'.‿ ")
# Praat draws these as IPA, and many type them instead of it.
_TRIGRAPH_NAMES = (
    "i- u- mt ic yc hs o/ e- o- rh sw ef oe er kb vt ct ae at Oe as ab sr rt ht ml "
    ":f .f '1 '2 hr li nv"
)
TRIGRAPHS = dict(
    zip(_TRIGRAPH_NAMES.split(), "ɨʉɯɪʏʊøɘɵɤəɛœɜɞʌɔæɐɶɑɒɚɹɥɰːˑˈˌ˞\u0361\u032f", strict=True)
)

# X-SAMPA, which holds the SAMPA of each language. M\ and O\ are consonants.
_SAMPA_MARKS = r"(?:[:~`]|:\\|_[^\\]\\?)*"
_SAMPA_NUCLEUS = rf"(?:[@3IU]\\|[aeiouyAEIOUVQYM{{}}@&1236789](?!\\)){_SAMPA_MARKS}"
_SAMPA_VOWEL = re.compile(rf"""(["'%]?)([jwH]?(?:{_SAMPA_NUCLEUS}){{1,3}}(?:[jw]~?|r\\)?)""")
_SAMPA_CONSONANT = re.compile(
    rf"(?:(?:[b-df-hj-np-tv-xzB-DF-HJ-LNPR-TWXZ45?]\\?|[MO!|=]\\)[=']?{_SAMPA_MARKS}){{1,3}}"
)
_GERMAN_SAMPA = re.compile(
    r"""["'%]?(?:[aeiouyEIOUY29][:~]{0,2}6?|[@6]|aI|aU|OY)|[?QbdfghjklmnprstvxzCNRSZ]|pf|t[sS]|dZ"""
)

# Finals, with the spellings that aligners use for ü and for the vowels of zi and zhi.
_PINYIN_FINAL = re.compile(r"([iuv]?(?:[aeo][iou]?|[iuv]|ii|i[xyz])(?:ng?|r)?)[0-5]?")
_PINYIN_INITIAL = re.compile(r"[b-df-hj-np-tw-z]|[zcs]h|ng")

# CELEX's alphabet, as in Prosodylab's German dictionary, where every vowel has a stress digit.
_DISC_VOWEL = re.compile(r"([aeiouycqAEIOUVQYWBX{&@#$^~)|/0-9])([012])")
_DISC_CONSONANT = re.compile(r"[bdf-hj-npr-tv-xzCDFGHJNPRSTZ+=]")

# As Julius and Open JTalk write Japanese. A capital is a devoiced vowel.
_ROMAJI_CONSONANT = re.compile(r"[bdfghjkmnprstvwyzNq]|[bdghkmnprt]y|[kg]w|[cs]h|ts|cl")


def _arpabet(label: str) -> Phone | None:
    if match := _ARPABET_VOWEL.fullmatch(label):
        return Phone(match[1], int(match[2]) if match[2] else None)
    return Phone() if _ARPABET_CONSONANT.fullmatch(label) else None


def _ipa(label: str) -> Phone | None:
    spelled = unicodedata.normalize("NFD", re.sub(r"\\(..)", _spell_trigraph, label))
    letters = _letters(spelled)
    if len(letters) > 4 or not all(c.isalpha() and not c.isupper() for c in letters):
        return None
    if _IPA_VOWELS.isdisjoint(_letters(_NON_SYLLABIC.sub("", spelled))):
        return None if label.isdigit() else Phone(unusual=_is_spelled_otherwise(label))
    if len(letters) > 3 or not set(letters) <= _IPA_VOWELS | _IPA_GLIDES:
        return None
    stress = {"ˈ": 1, "ˌ": 2}.get(label[0])
    return Phone(label[1:] if stress else label, stress, _is_spelled_otherwise(label))


def _spell_trigraph(match: re.Match[str]) -> str:
    """Those that end in ^ or v are diacritics, and those that are not listed are consonants."""
    return TRIGRAPHS.get(match[1], "" if match[1][1] in "^v" else "ʔ")


def _letters(label: str) -> str:
    return "".join(
        c for c in label if c not in _MARKS and unicodedata.category(c) not in _MARK_CATEGORIES
    )


def _is_spelled_otherwise(label: str) -> bool:
    in_arpabet = len(label) > 1 and label not in ("aw", "ow") and _arpabet(label)
    return bool(in_arpabet or re.fullmatch(r"\D+[0-5]", label))


def _sampa(label: str) -> Phone | None:
    if match := _SAMPA_VOWEL.fullmatch(label):
        if label.count("_^") >= len(re.findall(_SAMPA_NUCLEUS, label)):  # not syllabic
            return Phone()
        stress = {'"': 1, "'": 1, "%": 2}.get(match[1])
        return Phone(match[2], stress, _is_spelled_otherwise(label))
    if _SAMPA_CONSONANT.fullmatch(label):
        return Phone(unusual=_is_spelled_otherwise(label))
    return None


def _german_sampa(label: str) -> Phone | None:
    """Here Q is the glottal stop."""
    if not _GERMAN_SAMPA.fullmatch(label):
        return None
    return Phone() if label == "Q" else _sampa(label)


def _pinyin(label: str) -> Phone | None:
    spelled = unicodedata.normalize("NFD", label).replace("u\u0308", "v").replace("u:", "v")
    if match := _PINYIN_FINAL.fullmatch(re.sub("[\u0300\u0301\u0304\u030c]", "", spelled)):
        return Phone(match[1])
    return Phone() if _PINYIN_INITIAL.fullmatch(label) else None


def _disc(label: str) -> Phone | None:
    if match := _DISC_VOWEL.fullmatch(label):
        return Phone(match[1], int(match[2]))
    return Phone() if _DISC_CONSONANT.fullmatch(label) else None


def _romaji(label: str) -> Phone | None:
    if re.fullmatch("[aiueoAIUEO]:?", label):
        return Phone(label)
    return Phone() if _ROMAJI_CONSONANT.fullmatch(label) else None


# Of two that fit as well and agree on the vowels, the earlier is taken.
ALPHABETS = {
    "arpabet": Alphabet(_arpabet),
    "ipa": Alphabet(_ipa),
    "sampa": Alphabet(_sampa),
    "sampa-de": Alphabet(_german_sampa, sign=r"^(C|x|pf|O?Y|[2y]:|9|.*6)$"),
    "disc": Alphabet(_disc, sign=r"^.[012]$"),
    "pinyin": Alphabet(_pinyin, sign=r"\D[0-5]$|^zh$|.ng$"),
    "romaji": Alphabet(_romaji, sign=r"^(.y|[cs]h|cl)$"),
}


@lru_cache(maxsize=1 << 14)
def read_phone(label: str, alphabet: str) -> Phone | None:
    """None for a label that the alphabet doesn't have."""
    return Phone() if is_pause(label) else ALPHABETS[alphabet].read(_PLACE.sub("", label))


@lru_cache(maxsize=1 << 14)
def is_pause(label: str) -> bool:
    return bool(_NOT_A_PHONE.fullmatch(_PLACE.sub("", label)))


def is_vowel(label: str, alphabet: str) -> bool:
    phone = read_phone(label, alphabet)
    return phone is not None and phone.vowel is not None
