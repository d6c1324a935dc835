"""The CMU Pronouncing Dictionary, from the package gruut-lang-en, which has it in IPA."""

import sqlite3
from bisect import bisect_left
from contextlib import closing
from functools import cache

import gruut_lang_en

from rtfront.analysis.phones.table import SEGMENTS

_STRESS = {"ˈ": "1", "ˌ": "2"}
_NAMES = {segment.ipa: segment.arpabet.upper() for segment in SEGMENTS}
_NAMES |= {"ɚ": "ER", "t͡ʃ": "CH", "d͡ʒ": "JH"}


def look_up(word: str) -> tuple[str, ...]:
    """The pronunciations of a word in lower case, in ARPABET with stress digits."""
    rows = _sorted_rows()
    found = rows[bisect_left(rows, f"{word} ") : bisect_left(rows, f"{word}!")]
    return tuple(dict.fromkeys(arpabet(row.split()[1:]) for row in found))


def arpabet(ipa: list[str]) -> str:
    names = ((_NAMES[phone.lstrip("ˈˌ")], _STRESS.get(phone[0], "0")) for phone in ipa)
    return " ".join(name + stress if name[0] in "AEIOU" else name for name, stress in names)


def column(expression: str, table: str) -> list[str]:
    """The tables have no index, and one long string is the quickest way to read them."""
    address = (gruut_lang_en.get_lang_dir() / "lexicon.db").as_uri() + "?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as database:
        [(text,)] = database.execute(f"SELECT group_concat({expression}, '\n') FROM {table}")
    return str(text).split("\n")


@cache
def _sorted_rows() -> list[str]:
    return sorted(column("word || ' ' || phonemes", "word_phonemes"))
