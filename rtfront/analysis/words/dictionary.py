"""Gives words their pronunciations: the user's own, and else those of a language."""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from rtfront.analysis.phones.spelling import GAP
from rtfront.analysis.words.text import key
from rtfront.errors import InputError

_MOST_VARIANTS = 16
_SAMPLE = 200  # words that show what a dictionary is written in

Pronunciations = Mapping[str, str | Iterable[str]]


class Entry(NamedTuple):
    # Each is ARPABET or IPA. There are none for a word that can't be said.
    variants: tuple[str, ...]
    # Whether they come from the spelling, and not from a dictionary.
    guessed: bool = False


# Gives an entry for each of some words, in order.
Language = Callable[[list[str]], Iterable[Entry]]


class Dictionary:
    """`own` has one or several pronunciations of each of its words, and always wins."""

    def __init__(self, language: Language, own: Pronunciations | None = None) -> None:
        if not isinstance(own, Mapping | None):
            raise InputError(f'the dictionary is {own!r}; give a dict such as {{"hi": "hh ay"}}')
        self._language, self._own = language, own or {}
        self._listed: dict[str, list[str]] = {}
        for word in self._own:
            self._listed.setdefault(key(str(word)), []).append(word)
        self.has_ipa = not all(str(ways).isascii() for ways in islice(self._own.values(), _SAMPLE))
        self._known: dict[str, Entry] = {}

    def look_up(self, words: Collection[str]) -> list[Entry]:
        """Raises `InputError` for a word that has no pronunciation."""
        found = {word: self._known.get(word) or self._own_entry(word) for word in words}
        if missing := [word for word, entry in found.items() if entry is None]:
            self._known.update(zip(missing, self._language(missing), strict=True))
        entries = [found[word] or self._known[word] for word in words]
        for word, entry in zip(words, entries, strict=True):
            if not entry.variants:
                raise InputError(
                    f"{word!r} has no pronunciation; give its language, or add it to a dictionary"
                )
        return entries

    def _own_entry(self, word: str) -> Entry | None:
        name = key(word)
        # The apostrophe of 'em and the stop of Dr. were taken for punctuation.
        for spelling in (name, f"'{name}", f"{name}'", f"{name}.", f"{name}-"):
            if listed := self._listed.get(spelling):
                return any_of(Entry(as_variants(each, self._own[each])) for each in listed)
        parts = name.split("-")
        if len(parts) > 1 and any(part in self._listed for part in parts):
            return one_after_another(self.look_up(list(filter(None, parts))))
        return None


def as_variants(word: str, pronunciations: str | Iterable[str]) -> tuple[str, ...]:
    """What a user gave for one word."""
    several = isinstance(pronunciations, Iterable) and not isinstance(pronunciations, str)
    texts = tuple(pronunciations) if several else (pronunciations,)
    if not (texts and all(isinstance(text, str) for text in texts)):
        raise InputError(
            f'{word!r} has the pronunciation {pronunciations!r}; give one like "f ay v"'
        )
    return tuple(map(str, texts))


def one_after_another(entries: Iterable[Entry]) -> Entry:
    """Of too many ways, those stay that are nearest to each part's first."""
    entries = list(entries)
    ways: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    for entry in entries:
        longer = ((far + n, (*way, v)) for far, way in ways for n, v in enumerate(entry.variants))
        ways = sorted(longer, key=lambda way: way[0])[:_MOST_VARIANTS]
    variants = tuple(f" {GAP} ".join(way) for _, way in ways)
    return Entry(variants, any(entry.guessed for entry in entries))


def any_of(entries: Iterable[Entry]) -> Entry:
    """Each one's first way comes before any one's second."""
    entries = list(entries)
    ways = chain.from_iterable(zip_longest(*(entry.variants for entry in entries)))
    variants = dict.fromkeys(way for way in ways if way is not None)
    return Entry(tuple(variants), all(entry.guessed for entry in entries))
