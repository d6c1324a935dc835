"""The words that a speaker is expected to say, each with the ways to say it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rtfront.analysis.phones.spelling import Spelled, in_ipa, spelled
from rtfront.analysis.settings import WordList
from rtfront.analysis.words.dictionary import (
    Dictionary,
    Entry,
    as_variants,
    one_after_another,
)
from rtfront.analysis.words.text import Token, tokens
from rtfront.errors import InputError


class ScriptWord(NamedTuple):
    text: str
    variants: tuple[tuple[Spelled, ...], ...]
    guessed: bool = False
    optional: bool = False


def read_script(text: str, dictionary: Dictionary) -> list[ScriptWord]:
    if not isinstance(text, str):
        raise InputError(f"the text is {type(text).__name__}; give the words as one string")
    if not (found := tokens(text)):
        raise InputError("the text has no words; give what is said")
    return script_of(found, dictionary)


def script_of(words: Sequence[Token], dictionary: Dictionary) -> list[ScriptWord]:
    texts = [word.text for word in words]
    # Capitals can mark initials only where the rest has none.
    if len(texts) > 1 and "".join(texts).isupper():
        texts = list(map(str.lower, texts))
    script = [
        ScriptWord(word.text, _variants(word.text, entry), entry.guessed, word.optional)
        for word, entry in zip(words, dictionary.look_up(texts), strict=True)
    ]
    # One tier of phones has one alphabet.
    if dictionary.has_ipa or not all(word.variants[0][0].is_arpabet for word in script):
        return [word._replace(variants=tuple(map(in_ipa, word.variants))) for word in script]
    return script


def read_keywords(words: WordList, dictionary: Dictionary) -> list[ScriptWord]:
    """Each word or phrase as one word."""
    entries = keyword_entries(words, dictionary).items()
    return [ScriptWord(text, _variants(text, entry), entry.guessed) for text, entry in entries]


def keyword_entries(words: WordList, dictionary: Dictionary) -> dict[str, Entry]:
    """A pronunciation of None is looked up, like a word that is given without one."""
    if not isinstance(words, Iterable):
        raise InputError(f'the words are {words!r}; give a list such as ["computer"]')
    given = list([words] if isinstance(words, str) else words)
    for text in given:
        if not isinstance(text, str):
            raise InputError(f'one of the words is {text!r}; give text such as "computer"')
    if not given:
        raise InputError('there are no words; give a list such as ["computer"]')
    own = words if isinstance(words, Mapping) else {}
    parts = {text: [t.text for t in tokens(text)] for text in given if own.get(text) is None}
    dictionary.look_up([part for each in parts.values() for part in each])  # all in one call
    entries = {}
    for text in given:
        if text not in parts:
            entries[text] = Entry(as_variants(text, own[text]))
        elif parts[text]:
            entries[text] = one_after_another(dictionary.look_up(parts[text]))
        else:
            raise InputError(f"{text!r} has no word in it; give what is said")
    return entries


def _variants(text: str, entry: Entry) -> tuple[tuple[Spelled, ...], ...]:
    try:
        return tuple(map(spelled, entry.variants))
    except InputError as error:
        raise InputError(f"in the pronunciation of {text!r}, {error}") from None
