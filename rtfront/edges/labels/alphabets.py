"""The alphabets that aligners write. Each says what a label is, or that it doesn't know it."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from rtfront.analysis.phones.table import BY_IPA, FROM_ARPABET, SEGMENTS, nearest


class Symbol(NamedTuple):
    """What a label stands for. A pause has neither a vowel nor a consonant."""

    # The label without its stress or tone.
    vowel: str | None = None
    # 0 none, 1 primary, 2 secondary.
    stress: int | None = None
    # In the IPA.
    consonant: str | None = None
    # A spelling that is possible here, but is the habit of another alphabet.
    unusual: bool = False


class Alphabet(NamedTuple):
    read: Callable[[str], Symbol | None]
    # An alphabet of one language is considered only where some label has this in it.
    sign: str = ""


def _table(pairs: str) -> dict[str, str]:
    return dict(zip(pairs.split()[::2], pairs.split()[1::2], strict=True))


# Pauses, noises and markup, in any alphabet.
_NOT_A_PHONE = re.compile(
    r"|sil|sp|spn|nsn|pau|h#|ns|br|lg|cg|ls|silb|sile|(voc)?noise|laugh|iver|unknown|silence"
    r"|[#*_.…-]+|<.*>|\{.+\}|\[.+\]|\+.+\+",
    re.IGNORECASE,
)
# Kaldi marks a phone's place in its word.
_PLACE = re.compile(r"_[BIES]$")

# Consonants' letters that spellings borrow for a vowel, as pinyin does "v", and Welsh "w".
SPARE_LETTERS = frozenset("cqvwx")

UNRELEASED = "\u031a"
# TIMIT's closures, Buckeye's nasalized vowels, and the syllabic consonants, which are no vowels.
_ARPABET = (
    FROM_ARPABET | {f"{stop}cl": stop + UNRELEASED for stop in "ptkbdg"} | {"tq": "ʔ", "j": "dʒ"}
)
_ARPABET |= {"el": "l̩", "em": "m̩", "en": "n̩", "eng": "ŋ̍", "epi": ""}
_ARPABET |= {
    f"{name}n": ipa for name, ipa in _ARPABET.items() if re.fullmatch("[aeiou][^lmn]", name)
}

_LETTERS = {letters: s.manner for s in SEGMENTS[1:] for letters in (s.ipa, *s.alike)}
_IPA_VOWELS = frozenset(letters[0] for letters, manner in _LETTERS.items() if manner == "vowel")
# Older letters, and those that get typed for their IPA twins: turned e, Cyrillic schwa, Greek
# epsilon, alpha and iota, and dotless i.
_IPA_VOWELS |= frozenset("ɿʅɩɷ\u01dd\u04d9\u03b5\u03b1\u03b9\u0131")
_IPA_CONSONANTS = {*_LETTERS, *"ʔʡʜʢʙⱱʛʘǀǁǂǃ"} - {x for x, m in _LETTERS.items() if m == "vowel"}
# Parts of diphthongs, as in "aj" and "ɑɹ".
_IPA_GLIDES = frozenset("jwɥɰɹ")
_NON_SYLLABIC = re.compile(".(?=[\u0300-\u036f]*[\u032f\u0311])")
# Diacritics, length, stress and tone, which leave a vowel a vowel.
_MARK_CATEGORIES = {"Mn", "Lm", "Sk", "Nd", "No", "Cf"}
_MARKS = frozenset(":'.‿ ")
# Praat draws these as IPA, and many type them instead of it.
TRIGRAPHS = _table(
    "i- ɨ u- ʉ mt ɯ ic ɪ yc ʏ hs ʊ o/ ø e- ɘ o- ɵ rh ɤ sw ə ef ɛ oe œ er ɜ kb ɞ vt ʌ ct ɔ ae æ "
    "at ɐ Oe ɶ as ɑ ab ɒ ay ɒ sr ɚ ao å uo ů id ɿ ir ʅ ep \u03b5 al \u03b1 io \u03b9 rt ɹ ht ɥ "
    "ml ɰ sh ʃ zh ʒ tf θ te θ dh ð ng ŋ nj ɲ mj ɱ nc ɴ gs ɡ gf ɣ ff ɸ bf β cf χ cc ɕ zc ʑ c, ç "
    "jc ʝ j- ɟ l- ɬ lz ɮ yt ʎ fh ɾ f. ɽ ri ʁ rc ʀ vs ʋ wt ʍ s. ʂ z. ʐ ts ʦ tS ʧ ?g ʔ 9e ʕ :f ː "
    ".f ˑ '1 ˈ '2 ˌ hr ˞ li \u0361 nv \u032f cn \u031a"
)

# X-SAMPA, which holds the SAMPA of each language. M\ and O\ are consonants.
_SAMPA_MARKS = r"(?:[:~`]|:\\|_[^\\]\\?)*"
_SAMPA_NUCLEUS = rf"(?:[@3IU]\\|[aeiouyAEIOUVQYM{{}}@&1236789](?!\\)){_SAMPA_MARKS}"
_SAMPA_VOWEL = re.compile(rf"""(["'%]?)([jwH]?(?:{_SAMPA_NUCLEUS}){{1,3}}(?:[jw]~?|r\\)?)""")
_SAMPA_CONSONANT = re.compile(
    rf"(?:(?:[b-df-hj-np-tv-xzB-DF-HJ-LNPR-TWXZ45?]\\?|[MO!|=]\\)[=']?{_SAMPA_MARKS}){{1,3}}"
)
_FROM_SAMPA = _table(
    r"B β C ç D ð F ɱ G ɣ H ɥ J ɲ K ɬ L ʎ N ŋ P ʋ R ʁ S ʃ T θ W ʍ X χ Z ʒ 4 ɾ 5 ɫ ? ʔ r\ ɹ s\ ɕ "
    r"z\ ʑ p\ ɸ h\ ɦ j\ ʝ v\ ʋ J\ ɟ R\ ʀ M\ ɰ G\ ɢ X\ ħ ?\ ʕ K\ ɮ N\ ɴ t` ʈ d` ɖ s` ʂ z` ʐ "
    f"n` ɳ l` ɭ r` ɽ _h ʰ _j ʲ ' ʲ _w ʷ _> ʼ : ː = \u0329 _}} {UNRELEASED}"
)
_GERMAN_SAMPA = re.compile(
    r"""["'%]?(?:[aeiouyEIOUY29][:~]{0,2}6?|[@6]|aI|aU|OY)|[?QbdfghjklmnprstvxzCNRSZ]|pf|t[sS]|dZ"""
)

# Finals, with the spellings that aligners use for ü and for the vowels of zi and zhi. Those
# that are a syllable alone start with y or w.
_PINYIN_FINAL = re.compile(r"([yw]?[iuv]?(?:[aeo][iou]?|[iuv]|ii|i[xyz])(?:ng?|r)?)[0-5]?")
_PINYIN_INITIAL = re.compile(r"[b-df-hj-np-tw-z]|[zcs]h|ng")
_FROM_PINYIN = _table(
    "b p p pʰ d t t tʰ g k k kʰ z ts c tsʰ zh tʂ ch tʂʰ sh ʂ j tɕ q tɕʰ x ɕ h x r ɻ y j ng ŋ"
)

# CELEX's alphabet, with or without the stress digits of Prosodylab's German dictionary.
_DISC_VOWEL = re.compile(r"([aeiouycqAEIOUVQYWBX{&@#$^~)|/0-9])([012]?)")
_DISC_CONSONANT = re.compile(r"[bdf-hj-npr-tv-xzCDFGHJNPRSTZ+=]")
_FROM_DISC = _FROM_SAMPA | _table("J tʃ + pf = ts C ŋ̍ F m̩ H n̩ P l̩ R ɹ")

# As Julius and Open JTalk write Japanese. A capital is a devoiced vowel.
_ROMAJI_CONSONANT = re.compile(r"[bdfghjkmnprstvwyzNq]|[bdghkmnprt]y|[kg]w|[cs]h|ts|cl")
_FROM_ROMAJI = _table("sh ɕ ch tɕ j dʑ y j r ɾ f ɸ N ɴ q ʔ cl ʔ")


def _arpabet(label: str) -> Symbol | None:
    name, stress = (label[:-1], int(label[-1])) if label[-1] in "012" else (label, None)
    if (ipa := _ARPABET.get(name.lower())) and ipa[0] in _IPA_VOWELS:
        return Symbol(name, stress)
    return None if ipa is None or stress is not None else Symbol(consonant=ipa or None)


def _ipa(label: str) -> Symbol | None:
    spelled = unicodedata.normalize("NFD", re.sub(r"\\(..)", _spell_trigraph, label))
    letters = _letters(spelled)
    if len(letters) > 4 or not all(c.isalpha() and not c.isupper() for c in letters):
        return None
    if _IPA_VOWELS.isdisjoint(_letters(_NON_SYLLABIC.sub("", spelled))):
        if label.isdigit() or not set(letters) <= _IPA_CONSONANTS | _IPA_VOWELS:
            return None
        consonant = unicodedata.normalize("NFC", spelled) if letters else None
        return Symbol(consonant=consonant, unusual=_is_spelled_otherwise(label))
    if len(letters) > 3 or not set(letters) <= _IPA_VOWELS | _IPA_GLIDES:
        return None
    stress = {"ˈ": 1, "ˌ": 2}.get(label[0])
    return Symbol(label[1:] if stress else label, stress, unusual=_is_spelled_otherwise(label))


def _spell_trigraph(match: re.Match[str]) -> str:
    """One that isn't listed is a letter with an accent, or a diacritic, or not known."""
    first, second = match[1][0], match[1][1]
    if first.islower() and not second.isalnum():
        return TRIGRAPHS.get(match[1], first)
    return TRIGRAPHS.get(match[1], "" if first == "^" or second in "^v" else "?")


def _letters(label: str) -> str:
    return "".join(
        c for c in label if c not in _MARKS and unicodedata.category(c) not in _MARK_CATEGORIES
    )


def _is_spelled_otherwise(label: str) -> bool:
    in_arpabet = len(label) > 1 and label not in ("aw", "ow") and _arpabet(label)
    return bool(in_arpabet or re.fullmatch(r"\D+[0-5]", label))


def _sampa(label: str) -> Symbol | None:
    if match := _SAMPA_VOWEL.fullmatch(label):
        if label.count("_^") >= len(re.findall(_SAMPA_NUCLEUS, label)):  # not syllabic
            return Symbol(consonant="w" if label[0] in "uUoO" else "j")
        stress = {'"': 1, "'": 1, "%": 2}.get(match[1])
        return Symbol(match[2], stress, unusual=_is_spelled_otherwise(label))
    if _SAMPA_CONSONANT.fullmatch(label):
        # An underscore ties an affricate, or else starts a diacritic.
        signs = re.findall(r"_?.[\\`]?", re.sub("_(?=[sSzZf])", "", label))
        consonant = "".join(_FROM_SAMPA.get(sign, sign[0].strip("_~`:")) for sign in signs)
        return Symbol(consonant=consonant, unusual=_is_spelled_otherwise(label))
    return None


def _german_sampa(label: str) -> Symbol | None:
    """Here Q is the glottal stop."""
    if not _GERMAN_SAMPA.fullmatch(label):
        return None
    return Symbol(consonant="ʔ") if label == "Q" else _sampa(label)


def _pinyin(label: str) -> Symbol | None:
    spelled = unicodedata.normalize("NFD", label).replace("u\u0308", "v").replace("u:", "v")
    if match := _PINYIN_FINAL.fullmatch(re.sub("[\u0300\u0301\u0304\u030c]", "", spelled)):
        return Symbol(match[1])
    return _consonant(label, _FROM_PINYIN) if _PINYIN_INITIAL.fullmatch(label) else None


def _disc(label: str) -> Symbol | None:
    if match := _DISC_VOWEL.fullmatch(label):
        return Symbol(match[1], int(match[2]) if match[2] else None, unusual=not match[2])
    return _consonant(label, _FROM_DISC) if _DISC_CONSONANT.fullmatch(label) else None


def _romaji(label: str) -> Symbol | None:
    if re.fullmatch("[aiueoAIUEO]:?", label):
        return Symbol(label)
    return _consonant(label, _FROM_ROMAJI) if _ROMAJI_CONSONANT.fullmatch(label) else None


def _consonant(label: str, spellings: dict[str, str]) -> Symbol:
    rest = label[1:].replace("y", "ʲ").replace("w", "ʷ")
    return Symbol(consonant=spellings.get(label) or spellings.get(label[0], label[0]) + rest)


# Of two that fit as well and agree on the vowels, the earlier is taken.
ALPHABETS = {
    "arpabet": Alphabet(_arpabet),
    "ipa": Alphabet(_ipa),
    "sampa": Alphabet(_sampa),
    "sampa-de": Alphabet(_german_sampa, sign=r"^(C|x|pf|O?Y|[2y]:|9|.*6)$"),
    "disc": Alphabet(_disc, sign=r"^(.[012]|[#$)|/^])$"),
    "pinyin": Alphabet(_pinyin, sign=r"\D[0-5]$|^zh$|.ng$"),
    "romaji": Alphabet(_romaji, sign=r"^(.y|[cs]h|cl)$"),
}


@lru_cache(maxsize=1 << 14)
def read_phone(label: str, alphabet: str) -> Symbol | None:
    """None for a label that the alphabet doesn't have."""
    if is_pause(label) and (label, alphabet) != ("#", "disc"):
        return Symbol()
    return ALPHABETS[alphabet].read(_PLACE.sub("", label))


@lru_cache(maxsize=1 << 14)
def is_pause(label: str) -> bool:
    return bool(_NOT_A_PHONE.fullmatch(_PLACE.sub("", label)))


def is_vowel(label: str, alphabet: str) -> bool:
    phone = read_phone(label, alphabet)
    return phone is not None and phone.vowel is not None


def is_doubtful(label: str, alphabet: str) -> bool:
    """Whether it may be a vowel all the same: it is not known, or is spelled as two consonants, as
    another spelling's vowel, or as a vowel in the brackets of a noise."""
    if (phone := read_phone(label, alphabet)) is None:
        return True
    letters = _letters(phone.consonant or "")
    is_cluster = len(letters) > 1 and letters not in _IPA_CONSONANTS
    is_like_one = label in {*"#45", *SPARE_LETTERS}
    is_like_one |= is_pause(label) and _letters(label[1:-1]) in _IPA_VOWELS
    return is_cluster or (phone.vowel is None and is_like_one)


def manner(consonant: str) -> str | None:
    """Of one in the IPA: stop, affricate, fricative, nasal, approximant, or tap or trill."""
    if (segment := BY_IPA.get(nearest(consonant) or "")) is None:
        return None
    if segment.manner != "variable":
        return "approximant" if segment.manner in ("glide", "vowel") else segment.manner
    letter = _letters(consonant)[0]
    return "approximant" if letter in "ʋɰ" else "tap or trill" if letter in "rɾɽɺʀ" else "fricative"
