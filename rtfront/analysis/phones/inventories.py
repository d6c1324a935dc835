"""The vowels that a detector chooses among, each with its reference formants."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

from rtfront.analysis.phones.languages import DEFAULT, LANGUAGES
from rtfront.analysis.phones.vowel_chart import ARPABET, VowelSound, english_vowel, ipa_vowel
from rtfront.errors import InputError

CODES = tuple(LANGUAGES)
REFERENCES = Path(__file__).parents[1] / "weights" / "reference-formants.json"
# The entry of REFERENCES that has each IPA letter.
ANY_LANGUAGE = "ipa"
_MOST_VOWELS = 200  # so that a `features` message stays small

Hertz: TypeAlias = tuple[int, int, int]


@dataclass(frozen=True)
class ReferenceVowel:
    ipa: str
    sound: VowelSound
    # A word that has it.
    word: str | None
    # Typical F1, F2 and F3.
    men: Hertz
    women: Hertz
    children: Hertz

    @property
    def arpabet(self) -> str | None:
        return self.sound.arpabet


@dataclass(frozen=True)
class Inventory:
    # None for a user's list.
    code: str | None
    name: str
    # Where the reference formants come from.
    source: str
    vowels: tuple[ReferenceVowel, ...]


Vowels: TypeAlias = Inventory | str | Iterable[str] | None


def inventory(vowels: Vowels = None) -> Inventory:
    """From one of CODES, or from IPA or ARPABET vowels in a list or with commas between them."""
    if isinstance(vowels, Inventory):
        return vowels
    if vowels is None:
        return _built_in(DEFAULT)
    if isinstance(vowels, str):
        if (code := vowels.strip().lower()) in LANGUAGES:
            return _built_in(code)
        symbols = re.findall(r"[^\s,]+", vowels)
        if len(symbols) < 2:
            raise InputError(
                f"there is no built-in language {vowels!r}; choose from {', '.join(CODES)}, "
                "or list the vowels, as in i,y,u"
            )
        return _listed(symbols)
    symbols = list(vowels) if isinstance(vowels, Iterable) else []
    if not (symbols and all(isinstance(symbol, str) for symbol in symbols)):
        raise InputError(f'the vowels are {vowels!r}; give a code such as "fr", or ["i", "y", …]')
    return _listed(symbols)


def entries(code: str) -> list[tuple[str, VowelSound, str]]:
    """A built-in language's vowels, each as its IPA symbol, its sound and a word."""
    found = []
    for symbol, word in map(str.split, LANGUAGES[code][1].split(",")):
        if code.startswith("en"):
            ipa = ARPABET[symbol][0] if code == DEFAULT else ARPABET[symbol]
            found.append((ipa, english_vowel(symbol), word))
        else:
            found.append((symbol, ipa_vowel(symbol), word))
    return found


@cache
def _built_in(code: str) -> Inventory:
    source, formants = _references(code)
    vowels = (
        ReferenceVowel(ipa, sound, word, *formants[ipa]) for ipa, sound, word in entries(code)
    )
    return Inventory(code, LANGUAGES[code][0], source, tuple(vowels))


def _listed(symbols: list[str]) -> Inventory:
    if len(symbols) > _MOST_VOWELS:
        raise InputError(f"there are {len(symbols)} vowels; list at most {_MOST_VOWELS}")
    if all(symbol.lower() in ARPABET for symbol in symbols):
        english = _built_in("en")
        by_name = {vowel.arpabet: vowel for vowel in english.vowels}
        source, vowels = english.source, [by_name[symbol.lower()] for symbol in symbols]
    else:
        source, vowels = _references(ANY_LANGUAGE)[0], list(map(_any_vowel, symbols))
    by_traits: dict[frozenset[str], ReferenceVowel] = {}
    for vowel in vowels:
        if (twin := by_traits.setdefault(frozenset(vowel.sound.traits()), vowel)).ipa != vowel.ipa:
            raise InputError(f"{twin.ipa!r} and {vowel.ipa!r} can't be told apart; list only one")
    return Inventory(None, "Your vowels", source, tuple(by_traits.values()))


def _any_vowel(symbol: str) -> ReferenceVowel:
    sound = ipa_vowel(symbol)
    formants = _references(ANY_LANGUAGE)[1]["ɝ" if sound.rhotic else sound.letter]
    return ReferenceVowel(symbol, sound, None, *formants)


@cache
def _references(code: str) -> tuple[str, dict[str, list[Hertz]]]:
    """The source, and by symbol the formants of men, women and children."""
    entry = json.loads(REFERENCES.read_text(encoding="utf-8"))[code]
    formants = entry["formants"]
    return entry["source"], {ipa: list(map(tuple, groups)) for ipa, groups in formants.items()}
