"""Says an unknown word by analogy: each letter as in the dictionary's words that are most alike
around it."""

from collections import Counter
from functools import cache

import numpy as np

from rtfront.analysis.words.english import cmu

_VOTERS = 15
_BOUND = ord("\n")
_WIDEST = 6  # letters on each side


def guess(word: str) -> str:
    """`word` has letters from a to z. The result is in ARPABET, with one main stress."""
    spelling = f"\n{word}\n".encode()
    phones: list[str] = []
    for at in range(1, len(spelling) - 1):
        alike = _most_alike(spelling, at)
        voters = alike[:: max(len(alike) // _VOTERS, 1)].tolist()
        for phone in Counter(map(_sound_at, voters)).most_common(1)[0][0]:
            # Two letters may each claim the sound that they make together.
            if not phones or phones[-1].lstrip("ˈˌ") != phone.lstrip("ˈˌ"):
                phones.append(phone)
    return _with_one_main_stress(cmu.arpabet(phones))


def _most_alike(spelling: bytes, at: int) -> np.ndarray:
    """Where the dictionary has this letter among the same neighbours, as far as any word does."""
    letters = _letters()[0]
    places, sides = _places(spelling[at]), [1, -1]
    for distance in range(1, _WIDEST + 1):
        for side in list(sides):
            letter = spelling[at + side * distance]
            same = places[letters[places + side * distance] == letter]
            places = same if len(same) else places
            if not len(same) or letter == _BOUND:
                sides.remove(side)
    return places


def _sound_at(place: int) -> tuple[str, ...]:
    """The phones of one letter. A row is like "k|n}n i}ˈaɪ g|h}_ t}t"; a pair's go to its first."""
    _, bounds, rows = _letters()
    number = int(bounds.searchsorted(place)) - 1
    sounds: list[tuple[str, ...]] = []
    for letters, phones in (chunk.split("}") for chunk in rows[number].split()):
        sounds += [() if phones == "_" else tuple(phones.split("|"))] + [()] * letters.count("|")
    return sounds[place - bounds[number] - 1]


def _with_one_main_stress(pronunciation: str) -> str:
    before, main, after = pronunciation.partition("1")
    if main:
        return before + main + after.replace("1", "2")
    return pronunciation.replace("2" if "2" in pronunciation else "0", "1", 1)


@cache
def _places(letter: int) -> np.ndarray:
    return np.flatnonzero(_letters()[0] == letter).astype(np.int32)


@cache
def _letters() -> tuple[np.ndarray, np.ndarray, list[str]]:
    """All the words between bounds, where the bounds are, and each word's sounds."""
    words = "\n".join(["", *cmu.column("word", "g2p_alignments"), ""])
    letters = np.frombuffer(words.encode("ascii", "replace"), np.uint8)
    return letters, np.flatnonzero(letters == _BOUND), cmu.column("alignment", "g2p_alignments")
