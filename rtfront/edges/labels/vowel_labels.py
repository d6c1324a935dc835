"""Tells which of a tier's labels are vowels, in ARPABET or IPA."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

_ARPABET_NAMES = "aa ae ah ao aw ax ax-h axr ay eh er ey ih ix iy ow oy uh uw ux"
_ARPABET = frozenset(_ARPABET_NAMES.split())
_IPA = frozenset("iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿɿʅɩɷ")
# Turned e, Cyrillic schwa, and Greek epsilon and alpha, which get typed for their IPA twins.
_IPA |= frozenset("\u01dd\u04d9\u03b5\u03b1")
# Parts of diphthongs, as in "aj" and "ɑɹ".
_GLIDES = frozenset("jwɥɰɹ")
_NON_SYLLABIC = re.compile(".(?=[\u0300-\u036f]*[\u032f\u0311])")
# Diacritics, length, stress and tone, which leave a vowel a vowel.
_MARK_CATEGORIES = {"Mn", "Lm", "Sk", "Nd", "No", "Cf"}
_MARKS = frozenset(":'.‿ ")
_PAUSES = frozenset(["", "sil", "sp", "spn", "pau", "h#", "<p:>", "<eps>"])
_SAMPA_ONLY = re.compile(r"[@{][:~IU]?|[239][:~`]|[269]|[aeiouyEIOUY]:?6")
# Praat draws these as IPA, and many type them instead of it.
_TRIGRAPH_NAMES = (
    "i- u- mt ic yc hs o/ e- o- rh sw ef oe er kb vt ct ae at Oe as ab sr rt ht ml "
    ":f .f '1 '2 hr li nv"
)
_TRIGRAPHS = dict(
    zip(_TRIGRAPH_NAMES.split(), "ɨʉɯɪʏʊøɘɵɤəɛœɜɞʌɔæɐɶɑɒɚɹɥɰːˑˈˌ˞\u0361\u032f", strict=True)
)
# Kaldi marks a phone's place in its word.
_PLACE = re.compile(r"_[BIES]$")


def known_vowels(labels: Collection[str]) -> set[str]:
    """The vowels among the distinct labels of one tier."""
    arpabet = {label for label in labels if _letters(label) in _ARPABET}
    ipa = {label for label in labels if _is_ipa_vowel(label)} - arpabet
    # The one label that the two alphabets disagree on: a vowel in IPA, a glide in ARPABET.
    disputed = {label for label in ipa if _PLACE.sub("", label) in ("y", "Y")}
    return arpabet | (ipa - disputed if len(arpabet) > len(ipa - disputed) else ipa)


def listed_vowels(labels: Collection[str], wanted: Collection[str]) -> set[str]:
    """The labels that a user's list names. Stress may be left out, and ARPABET be in any case."""
    spellings = {_spelling(vowel) for vowel in wanted}
    return {
        label
        for label in labels
        if _spelling(label) in spellings or _spelling(split_stress(label)[0]) in spellings
    }


@lru_cache(maxsize=4096)
def split_stress(label: str) -> tuple[str, int | None]:
    """The label without its mark of stress, and the stress: 0 none, 1 primary, 2 secondary."""
    label = _PLACE.sub("", label)
    if label[-1:] in ("0", "1", "2") and label[:-1].lower() in _ARPABET:
        return label[:-1], int(label[-1])
    if label[:1] in ("ˈ", "ˌ"):
        return label[1:], 1 if label[0] == "ˈ" else 2
    return label, None


def is_pause(label: str) -> bool:
    return label.lower() in _PAUSES


def is_sampa(labels: Collection[str]) -> bool:
    """SAMPA shares half of its vowels with IPA, so reading it as IPA would lose the other half."""
    return any(_SAMPA_ONLY.fullmatch(label) for label in labels)


def looks_like_phone(label: str) -> bool:
    return len(_letters(label)) <= 2 or _letters(label) in _ARPABET


def _is_ipa_vowel(label: str) -> bool:
    letters = _letters(label)
    nuclei = _letters(_NON_SYLLABIC.sub("", unicodedata.normalize("NFD", _as_ipa(label))))
    return len(letters) <= 3 and set(letters) <= _IPA | _GLIDES and not _IPA.isdisjoint(nuclei)


@lru_cache(maxsize=4096)
def _letters(label: str) -> str:
    characters = unicodedata.normalize("NFD", _as_ipa(_PLACE.sub("", label)).lower())
    return "".join(
        c for c in characters if c not in _MARKS and unicodedata.category(c) not in _MARK_CATEGORIES
    )


def _as_ipa(label: str) -> str:
    """Spells out Praat's trigraphs. Those that end in ^ or v are diacritics, and are dropped."""

    def spell(match: re.Match[str]) -> str:
        return _TRIGRAPHS.get(match[1], "" if match[1][1] in "^v" else match[0])

    return re.sub(r"\\(..)", spell, label)


def _spelling(label: str) -> str:
    return unicodedata.normalize("NFC", label.lower() if _letters(label) in _ARPABET else label)
