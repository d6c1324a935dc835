"""The phones that the networks tell apart, and what each is made of."""

import unicodedata
from functools import cache
from typing import NamedTuple

PAUSE = "sil"
NASAL = "\u0303"
VOWEL_FEATURES = ("high", "low", "back", "round", "tense", "rhotic", "nasal")
CONSONANT_FEATURES = (
    *("voiced", "strident", "labial", "coronal", "dorsal", "lateral", "rhotic", "anterior"),
)

# The IPA, the ARPABET name, a sign for each feature, and the other letters that are nearest to it.
# A name in brackets is only the nearest English phone. A dot is a feature that is not specified.
_VOWELS = """
i   iy    +---+--
ɪ   ih    +------
e   (ey)  ----+--
ɛ   eh    -------
æ   ae    -+--.--
a   (aa)  -+.-.--  ɶ
ɑ   aa    -++-.--  ɒ
ɔ   ao    -.++---
o   (ow)  --+++--
ʊ   uh    +-++---
u   uw    +-+++--
ʌ   ah    -..----  ɐ
ə   (ah)  .....--  ɵ ɘ ɜ ɞ
y   (uw)  +--++--  ʏ
ø   (uh)  ---++--
œ   (ah)  -.-+---
ɨ   (ih)  +-.-.--  ʉ ᵻ ᵿ
ɯ   (uh)  +-+-.--  ɤ
ɝ   er    .....+-  ɚ
ɑ̃   (aa)  -++-.-+
ɛ̃   (ae)  -.--.-+
ɔ̃   (ow)  -.++.-+
eɪ  ey    ----+--  ei ɛɪ ɛi əɪ əɨ
oʊ  ow    --+++--  ou əʊ
aɪ  ay    -+.-.--  ai aɨ ɑɨ æi ɑɪ ɑi
aʊ  aw    -+...--  au ɑu ɑʊ
ɔɪ  oy    .....--  oi oɪ ɔɨ ɔi ɔʏ ɔø
"""
# Here the manner and the place come before the signs. A "variable" consonant is a fricative, a
# glide or a brief closure, by language and by chance.
_CONSONANTS = """
p   p     stop       labial        --+----+
t   t     stop       alveolar      ---+---+  ʈ
k   k     stop       dorsal        ----+---  c q
b   b     stop       labial        +-+----+  ɓ
d   d     stop       alveolar      +--+---+  ɖ ɗ
ɡ   g     stop       dorsal        +---+---  g ɟ ɢ ʄ ɠ
tʃ  ch    affricate  postalveolar  -+-+----  tɕ tʂ ʈʂ ʧ ʨ
dʒ  jh    affricate  postalveolar  ++-+----  dʑ dʐ ɖʐ ʤ ʥ
ts  (s)   affricate  alveolar      -+-+---+  ʦ
dz  (z)   affricate  alveolar      ++-+---+  ʣ
f   f     fricative  labial        --+----+  ɸ
v   v     fricative  labial        +-+----+
θ   th    fricative  dental        ---+---+
ð   dh    fricative  dental        +--+---+
s   s     fricative  alveolar      -+-+---+
z   z     fricative  alveolar      ++-+---+
ʃ   sh    fricative  postalveolar  -+-+----  ɕ ʂ ɬ ɧ
ʒ   zh    fricative  postalveolar  ++-+----  ʑ ʐ ɮ
x   (hh)  fricative  dorsal        ----+---  ç χ
m   m     nasal      labial        +-+----+  ɱ
n   n     nasal      alveolar      +--+---+  ɳ
ɲ   (n)   nasal      palatal       +--+----
ŋ   ng    nasal      dorsal        +---+---  ɴ
w   w     glide      labial        +-+-----  ʍ
j   y     glide      palatal       +---+---  ʝ ɥ
ɹ   r     glide      rhotic        +--+--+-  ɻ
l   l     glide      lateral       +--+-+-+  ɫ ɭ ʎ ʟ
h   hh    variable   glottal       --------  ħ ɦ
r   (r)   variable   rhotic        +--+--++  ɾ ɽ ɺ
ʁ   (r)   variable   dorsal        +---+-+-  ʀ
ɣ   (g)   variable   dorsal        +---+---  ʕ ɰ
ʋ   (v)   variable   labial        +-+----+  β
"""
# TIMIT's narrow names. A syllabic consonant counts as a schwa and the consonant.
_NARROW = {"ax": "ə", "ax-h": "ə", "ix": "ɪ", "ux": "u", "axr": "ɚ", "dx": "ɾ", "nx": "n"}
_NARROW |= {"hv": "h", "wh": "w", "q": "ʔ", "el": "əl", "em": "əm", "en": "ən", "eng": "əŋ"}


class Segment(NamedTuple):
    ipa: str
    # Of the nearest English phone, in lower case, and whether this is that very phone.
    arpabet: str
    is_english: bool
    # "pause", "vowel", or a consonant's.
    manner: str
    place: str | None
    # Whether each is +. Those that are not specified are left out.
    features: dict[str, bool]
    alike: tuple[str, ...]


def _segment(row: list[str], manner: str, place: str | None, names: tuple[str, ...]) -> Segment:
    ipa, name, signs, *alike = row
    features = {n: sign == "+" for n, sign in zip(names, signs, strict=True) if sign != "."}
    return Segment(ipa, name.strip("()"), name[0] != "(", manner, place, features, tuple(alike))


def _rows(text: str) -> list[list[str]]:
    return [line.split() for line in text.strip().splitlines()]


# In the order of the phone network's outputs.
SEGMENTS = (
    Segment(PAUSE, PAUSE, True, "pause", None, {}, ()),
    *(_segment(row, "vowel", None, VOWEL_FEATURES) for row in _rows(_VOWELS)),
    *(
        _segment(row[:2] + row[4:], row[2], row[3], CONSONANT_FEATURES)
        for row in _rows(_CONSONANTS)
    ),
)
PHONES = tuple(segment.ipa for segment in SEGMENTS)
BY_IPA = dict(zip(PHONES, SEGMENTS, strict=True))
NUMBER = {ipa: number for number, ipa in enumerate(PHONES)}
# Each ARPABET name's IPA.
FROM_ARPABET = {s.arpabet: s.ipa for s in SEGMENTS[1:] if s.is_english} | _NARROW
_NEAREST = {letters: s.ipa for s in SEGMENTS for letters in (s.ipa, *s.alike)}


def of_manner(*manners: str) -> tuple[str, ...]:
    return tuple(segment.ipa for segment in SEGMENTS if segment.manner in manners)


@cache
def nearest(label: str) -> str | None:
    """The one of PHONES that an IPA phone is nearest to, whatever its diacritics."""
    if label in _NEAREST:
        return _NEAREST[label]
    marked = unicodedata.normalize("NFD", label.replace("ç", "x"))
    plain = "".join(c for c in marked if unicodedata.category(c) in ("Ll", "Lo"))
    found = next(filter(None, map(_NEAREST.get, (plain, plain[:2], plain[:1]))), None)
    if found is None or NASAL not in marked or BY_IPA[found].manner != "vowel":
        return found
    return "ɑ̃" if found[0] in "aɑʌə" else "ɔ̃" if found[0] in "ɔouʊ" else "ɛ̃"
