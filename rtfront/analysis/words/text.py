"""Finds the words in text as people write it."""

import re
import unicodedata
from typing import NamedTuple

# [laughs], <i>, {NS} and a time such as 00:12:07 are not speech.
_NOTE = re.compile(r"\[[^\[\]]*\]|<[^<>\s][^<>\n]*>|\{[^{}]*\}|\d+:\d\d:\d\d(?:[.,-]\d+)?")
# These may be said or not: (an aside), *coughs*, and "Ann:" or a time that opens a line.
_ASIDE = re.compile(
    r"(\([^()]*\)|\*[^*\n]*\*|^[ \t]*(?:\d+:\d[\d:.,]*[ \t]+)?[^\s:]+(?: [^\s:]+){0,2}:(?=\s)"
    r"|^[ \t]*\d+:\d\d[\d:.,]*(?=\s))",
    re.MULTILINE,
)
_BETWEEN_WORDS = re.compile(
    r"[\s\u200b\ufeff;!?…—―“”„«»\"|。、，！？；]+|\.{2,}|-{2,}|(?<!\d)[,–/]|[,–/](?!\d)"
)
_INITIALS = re.compile(r"(?:[^\W\d_]\.){2,}")
# Signs that are read aloud, so they are part of a word and not punctuation around it.
_SPOKEN_SIGNS = "$£€¥%&+"


class Token(NamedTuple):
    text: str
    # Whether the way it is written leaves open that it was said.
    optional: bool = False


def tokens(text: str) -> list[Token]:
    """Words lie between spaces and dashes, and lose the punctuation around them."""
    found = []
    for number, stretch in enumerate(_ASIDE.split(_NOTE.sub(" ", text))):
        for piece in _BETWEEN_WORDS.split(stretch):
            if word := _bare(piece):
                found.append(Token(word, optional=bool(number % 2) or piece.endswith("-")))
    return found


def key(word: str) -> str:
    """The form under which a dictionary lists a word."""
    if word.isascii():
        return word.lower().replace("`", "'")
    plain = unicodedata.normalize("NFKC", word.replace("´", "'")).lower()
    return plain.translate({0x2019: "'", 0x2018: "'", 0x60: "'", 0x2010: "-", 0xAD: None})


def _bare(piece: str) -> str:
    kept = [
        at
        for at, c in enumerate(piece)
        if c in _SPOKEN_SIGNS
        or unicodedata.category(c)[0] in "LNM"
        or (c == "°" and piece[at - 1 : at].isdigit())  # or else it marks °soft talk°
    ]
    if not (any(map(str.isalnum, piece)) or piece in ("&", "%")):
        return ""
    initials = _INITIALS.match(piece, kept[0])
    return piece[kept[0] : max(kept[-1] + 1, initials.end() if initials else 0)]
