"""What an IPA or ARPABET vowel symbol says about its sound."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

from rtfront.analysis.phones.table import FROM_ARPABET, NASAL, SEGMENTS
from rtfront.errors import InputError

Direction = Literal["steady", "front", "back", "open"]
DIRECTIONS: tuple[Direction, ...] = ("steady", "front", "back", "open")

# The IPA's chart from close to open. A row has five places from front to back, each with an
# unrounded and a rounded letter. [a] is central, as most languages say it.
_ROWS = (
    "iy .. ɨʉ .. ɯu",
    ".. ɪʏ .. .ʊ ..",
    "eø .. ɘɵ .. ɤo",
    ".. .. ə. .. ..",
    "ɛœ .. ɜɞ .. ʌɔ",
    "æ. .. ɐ. .. ..",
    ".ɶ .. a. .. ɑɒ",
)
# By letter: openness from 0 to 6, backness from 0 to 4, and whether it is rounded.
CHART = {
    letter: (openness, backness, bool(rounded))
    for openness, row in enumerate(_ROWS)
    for backness, pair in enumerate(row.split())
    for rounded, letter in enumerate(pair)
    if letter != "."
}
# The vowels of English, with a schwa.
ARPABET = {s.arpabet: s.ipa for s in SEGMENTS if s.is_english and s.manner == "vowel"}
ARPABET["ax"] = FROM_ARPABET["ax"]
LONG, RHOTIC = "ː", "˞"
_SPELLINGS = str.maketrans(
    {"ɚ": "ə˞", "ɝ": "ɜ˞", "ᵻ": "ɨ", "ᵿ": "ʉ", ":": LONG, "'": "ˈ"}
    # Turned e, Cyrillic schwa, and Greek epsilon and alpha, which get typed for their IPA twins.
    | {"\u01dd": "ə", "\u04d9": "ə", "\u03b5": "ɛ", "\u03b1": "ɑ"}
)
_GLIDES_AS_VOWELS = str.maketrans("jwɥ", "iuy")


@dataclass(frozen=True)
class VowelSound:
    letter: str
    # The letter that a diphthong moves toward.
    offglide: str | None = None
    nasal: bool = False
    long: bool = False
    rhotic: bool = False
    # Set for a vowel of American English, which is not quite its letter.
    arpabet: str | None = None

    @property
    def direction(self) -> Direction:
        if self.offglide is None:
            return "steady"
        openness, backness, _ = CHART[self.offglide]
        if openness > max(CHART[self.letter][0], 2):
            return "open"
        return "front" if backness <= 2 else "back"

    def traits(self) -> list[str]:
        """Names that it shares with similar sounds, so that what is learned of one serves all."""
        openness, backness, rounded = CHART[self.letter]
        height = "high" if openness <= 1 else "low" if openness >= 5 else "mid"
        side = "front" if backness <= 1 else "back" if backness >= 3 else "central"
        lips = "rounded" if rounded else "unrounded"
        traits = [self.letter, f"openness {openness}", height, side, lips, f"{side} {lips}"]
        traits += ["nasal", f"nasal {side}", f"nasal {height}"] * self.nasal
        traits += ["long"] * self.long + ["rhotic"] * self.rhotic
        if self.offglide:
            traits += [f"{start}to {self.direction}" for start in ("", f"{height} ", f"{side} ")]
        return [*traits, f"English {self.arpabet}"] if self.arpabet else traits


def spelled_out(ipa: str) -> str:
    """With each mark as a character of its own, and each letter in its usual form."""
    return unicodedata.normalize("NFD", ipa).translate(_SPELLINGS)


def is_mark(character: str) -> bool:
    """A diacritic, or a mark of length, stress or tone."""
    return unicodedata.category(character) in ("Mn", "Lm", "Sk", "No")


def ipa_vowel(symbol: str) -> VowelSound:
    """A vowel or a diphthong. Marks other than nasal, long and rhotic are passed over."""
    spelling = spelled_out(symbol)
    letters = "".join(character for character in spelling if not is_mark(character))
    letters = letters[:1] + letters[1:].translate(_GLIDES_AS_VOWELS)
    if not (1 <= len(letters) <= 3 and set(letters) <= CHART.keys()):
        raise InputError(f"{symbol!r} is not an IPA vowel; write one such as i, yː, ɑ̃ or aɪ")
    return VowelSound(
        letter=letters[0],
        offglide=letters[-1] if letters[-1] != letters[0] else None,
        nasal=NASAL in spelling,
        long=LONG in spelling or letters[0] == letters[1:],
        rhotic=RHOTIC in spelling,
    )


def english_vowel(arpabet: str) -> VowelSound:
    sound = ipa_vowel(ARPABET[arpabet])
    return VowelSound(sound.letter, sound.offglide, rhotic=sound.rhotic, arpabet=arpabet)
