"""Reads any written word as English."""

import re
import unicodedata
from functools import lru_cache

from rtfront.analysis.words.dictionary import Entry, any_of, one_after_another
from rtfront.analysis.words.english import cmu, numbers
from rtfront.analysis.words.english.guess import guess
from rtfront.analysis.words.text import key

_SIGNS = {"%": "percent", "&": "and", "+": "plus", "°": "degrees", "@": "at", "$": "dollars"}
_SIGNS |= {"€": "euros", "£": "pounds"}
# What these may stand for after a number.
_UNITS = {"km": "kilometers", "m": "meters million", "cm": "centimeters", "mm": "millimeters"}
_UNITS |= {"kg": "kilograms kilos", "g": "grams", "lb": "pounds", "lbs": "pounds", "ft": "feet"}
_UNITS |= {"k": "thousand", "bn": "billion", "p": "pence", "°c": "degrees"}
_FRACTIONS = {"1/2": "a half", "1/3": "a third", "2/3": "two thirds", "1/4": "a quarter"}
_FRACTIONS |= {"3/4": "three quarters"}
_PIECE = re.compile(rf"{numbers.NUMBER}|[a-z]+(?:'[a-z]+)*|[{''.join(_SIGNS)}]")
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "ð": "th", "þ": "th", "đ": "d", "ı": "i"}
)
# What talk has and the dictionary lacks, or has with vowels that nobody says.
_HUMS = {
    r"h*m{2,}|hm": ("M", "HH M"),
    r"m+-?h+m+": ("M HH M",),
    r"uh-huh": ("AH0 HH AH1",),
    r"erm": ("AH1 M", "ER1 M"),
}
# Weak forms of running speech, which the dictionary lacks.
_WEAK = {"your": "Y ER0", "you're": "Y ER0", "you": "Y AH0", "and": "AH0 N", "on": "AH0 N"}
_WEAK |= {"had": "AH0 D", "have": "AH0 V", "he": "IY0", "her": "ER0", "them": "AH0 M"}
_MOST_INITIALS = 4


def english(words: list[str]) -> list[Entry]:
    return list(map(_entry, words))


@lru_cache(maxsize=1 << 14)
def _entry(word: str) -> Entry:
    """Each way to write it out, after the way that it stands."""
    name = key(word).replace("\u2044", "/")
    others = [re.sub(r"(?<=\d)[-–](?=\d)", " to ", name), _FRACTIONS.get(name, name)]
    if unit := re.fullmatch(r"(.*\d)(\D+)", name):
        others += [f"{unit[1]} {each}" for each in _UNITS.get(unit[2], "").split()]
    if number := numbers.from_roman(word):
        others += [str(number), f"the {number}th"]
    # Colons within a word mark a long sound, as in "ye:ah".
    if cmu.look_up(short := re.sub(r"(?<=[a-z]):+", "", name)):
        others.append(short)
    return any_of(map(_as_written, [word, *(other for other in others if other != name)]))


def _as_written(word: str) -> Entry:
    name = key(word)
    for pattern, variants in _HUMS.items():
        if re.fullmatch(pattern, name):
            return Entry(variants)
    if known := cmu.look_up(name):
        known += (_WEAK[name],) if name in _WEAK and _WEAK[name] not in known else ()
        # US and IT may be other words than us and it.
        initials = word.isupper() and 1 < len(name) <= _MOST_INITIALS and name.isalpha()
        return any_of([Entry(known), _initials(name)]) if initials else Entry(known)
    spelled = unicodedata.normalize("NFKD", name).translate(_PLAIN_LETTERS)
    plain = "".join(c for c in spelled if not unicodedata.combining(c))
    if any(c.isalnum() and not c.isascii() and unicodedata.category(c) != "Lm" for c in plain):
        return Entry(())
    pieces = list(map(_piece, _PIECE.finditer(plain)))
    return one_after_another(pieces) if pieces else Entry(())


def _piece(piece: re.Match[str]) -> Entry:
    if piece["whole"]:
        ways = (one_after_another(map(_letters, way.split())) for way in numbers.readings(piece))
        return any_of(Entry(way.variants[:1]) for way in ways)
    return _letters(_SIGNS.get(piece[0], piece[0]))


def _letters(word: str) -> Entry:
    if known := cmu.look_up(word):
        return Entry(known)
    if word.endswith("'s"):
        stem = _letters(word[:-2])
        return stem._replace(variants=tuple(map(_with_s, stem.variants)))
    ways = [Entry((guessed,), guessed=True)] if (guessed := guess(word)) else []
    if len(word) <= _MOST_INITIALS or not ways:
        ways.append(_initials(word)._replace(guessed=True))
    return any_of(ways)


def _initials(word: str) -> Entry:
    # "a" is also the article, which has no stress.
    names = ([v for v in cmu.look_up(letter) if "1" in v][:1] for letter in word.replace("'", ""))
    return one_after_another(Entry(tuple(name)) for name in names)


def _with_s(pronunciation: str) -> str:
    last = pronunciation.split()[-1]
    if last in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return f"{pronunciation} IH0 Z"
    return f"{pronunciation} {'S' if last in ('P', 'T', 'K', 'F', 'TH') else 'Z'}"
