"""Splits a pronunciation into its phones, and finds each among those that the network knows."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rtfront.analysis.phones.table import BY_IPA, FROM_ARPABET, NUMBER, PAUSE, SEGMENTS, nearest
from rtfront.analysis.phones.vowel_chart import spelled_out
from rtfront.errors import InputError

# Between the parts of a number or a phrase, where a speaker may pause.
GAP = "|"

_STRESS = {"1": "ˈ", "2": "ˌ"}
_UNSTRESSED = {"ah0": "ə", "er0": "ɚ"}
_ARPABET = FROM_ARPABET | {"h": "h"}
_ARPABET_VOWELS = {name for name in _ARPABET if name[0] in "aeiou"}
_NOT_IPA = re.compile(r"[^\w\u0300-\u036fʰ-˿./\[\]()‿‖-]")
_LETTER = re.compile(r"[ˈˌ]?[^\W\d_ʰ-˿ᴬ-ᵪᶛ-ᶿⁿ][\u0300-\u036fʰ-˅ˉː-˿ᴬ-ᵪᶛ-ᶿⁿ]*")
# The network has no column for these, so each takes what sounds most like it.
_STAND_INS = {"ʔ": PAUSE, "ʡ": PAUSE, "ʘ": "p", "ǀ": "t", "ǃ": "t", "ǂ": "k", "ǁ": "k", "ʙ": "b"}
_OFFGLIDES = str.maketrans("jw", "ɪʊ")


class Spelled(NamedTuple):
    """One phone of a pronunciation."""

    # As it was written, and in IPA with its stress.
    label: str
    stressed_ipa: str
    # Places in the table of phones: several for a phone such as [ja] or [pf].
    numbers: tuple[int, ...]
    # Whether a pause may come before it.
    after_gap: bool = False

    @property
    def ipa(self) -> str:
        return self.stressed_ipa.lstrip("ˈˌ")

    @property
    def nucleus(self) -> int:
        """The one of `numbers` that stands for it: its vowel, if it has one."""
        return min(self.numbers, key=lambda number: SEGMENTS[number].manner != "vowel")

    @property
    def is_arpabet(self) -> bool:
        return self.label != self.stressed_ipa


@lru_cache(maxsize=1 << 14)
def spelled(pronunciation: str) -> tuple[Spelled, ...]:
    """ARPABET has spaces between its phones, and IPA may have."""
    phones: list[Spelled] = []
    for part in pronunciation.split(GAP):
        found = _phones(part.split())
        if not found:
            raise InputError('it has no phones; write them as in "f ay v" or "f aɪ v"')
        phones += [found[0]._replace(after_gap=bool(phones)), *found[1:]]
    return tuple(phones)


@lru_cache(maxsize=1 << 14)
def in_ipa(phones: tuple[Spelled, ...]) -> tuple[Spelled, ...]:
    return tuple(phone._replace(label=phone.stressed_ipa) for phone in phones)


def _phones(tokens: list[str]) -> list[Spelled]:
    names = [token.lower().rstrip("012") for token in tokens]
    # "t y" is French, and "s ow j" is from a Montreal dictionary, which has aw and ow too.
    vowels = _ARPABET_VOWELS.intersection(names)
    fits = vowels - {"aw", "ow"} or (vowels and set(names) <= _ARPABET.keys())
    if all(map(str.isascii, tokens)) and (fits or any(map(str.isupper, tokens))):
        return list(map(_arpabet, tokens))
    if len(tokens) == 1 or any(map(_is_a_word, tokens)):
        tokens = [piece for token in tokens for piece in _split(token)]
    return list(filter(None, map(_ipa, tokens)))


@lru_cache(maxsize=4096)
def _is_a_word(ipa: str) -> bool:
    """No phone has three letters with both a vowel and a true consonant among them."""
    manners = [SEGMENTS[number].manner for number in _numbers(ipa)]
    return len(manners) > 2 and "vowel" in manners and bool(set(manners) - {"vowel", "glide"})


@lru_cache(maxsize=1024)
def _arpabet(token: str) -> Spelled:
    ipa = _UNSTRESSED.get(token.lower()) or _ARPABET.get(token.lower().rstrip("012"))
    if ipa is None:
        raise InputError(f"{token!r} is not an ARPABET phone; choose from {' '.join(FROM_ARPABET)}")
    return Spelled(token.upper(), _STRESS.get(token[-1], "") + ipa, _numbers(ipa))


@lru_cache(maxsize=4096)
def _ipa(token: str) -> Spelled | None:
    """None for a mark that stands alone, as of stress or of a syllable's end."""
    label = unicodedata.normalize("NFC", token.strip("/[]"))
    numbers = _numbers(label)
    return Spelled(label, label, numbers) if numbers else None


def _numbers(ipa: str) -> tuple[int, ...]:
    found = [_STAND_INS.get(piece.lstrip("ˈˌ")[0]) or _nearest(piece) for piece in _split(ipa)]
    if None in found:
        raise _unknown(ipa)
    return tuple(NUMBER[str(phone)] for phone, _ in groupby(found))


def _split(ipa: str) -> list[str]:
    """Into letters with their marks. Two stay together if they are one phone of the table."""
    if stray := _NOT_IPA.search(spelled_out(ipa)):
        raise _unknown(stray[0])
    pieces: list[str] = []
    joined = False
    for letter in _LETTER.findall(spelled_out(ipa)):
        joined = bool(pieces) and not joined and _are_one(pieces[-1], letter)
        pieces += [pieces.pop() + letter if joined else letter]
    return pieces


def _are_one(first: str, second: str) -> bool:
    pair = _nearest(first + second)
    apart = second[0] in "ˈˌ" or "\u0303" in first
    return not apart and pair is not None and len(pair) == 2 and pair != _nearest(first)


def _nearest(piece: str) -> str | None:
    piece = unicodedata.normalize("NFC", piece.lstrip("ˈˌ"))
    found = nearest(piece)
    if found is None or BY_IPA[found].manner != "vowel":
        return found
    return "ɝ" if "˞" in piece and piece[0] in "əɜ" else nearest(piece.translate(_OFFGLIDES))


def _unknown(symbol: str) -> InputError:
    return InputError(f"{symbol!r} is not a known phone; write ARPABET (f ay v) or IPA (f aɪ v)")
