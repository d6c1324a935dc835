"""Chooses where pronunciations come from."""

import os
from functools import lru_cache, partial
from pathlib import Path

from rtfront.analysis.settings import WordList
from rtfront.analysis.words.dictionary import Dictionary, Pronunciations
from rtfront.analysis.words.english.reading import english
from rtfront.analysis.words.script import keyword_entries, read_keywords
from rtfront.edges.pronouncing import espeak
from rtfront.edges.pronouncing.dictionary_files import read_dictionary
from rtfront.errors import InputError

# A dict, or a file.
OwnDictionary = Pronunciations | str | os.PathLike[str] | None
_ENGLISH = ("en", "en-us")


def pronounce(
    words: WordList, *, language: str = "en", dictionary: OwnDictionary = None
) -> dict[str, list[str]]:
    """The pronunciations of words and phrases, as `Lexicon` and the setting `words` take them.

    `language` and `dictionary` are as for `align`.
    """
    opened = open_dictionary(language, dictionary)
    found = {text: list(entry.variants) for text, entry in keyword_entries(words, opened).items()}
    read_keywords(found, opened)  # which refuses a wrong phone
    return found


def languages() -> dict[str, str]:
    """Each name by its code. Only "en" is there without espeak-ng."""
    return espeak.voices() | {"en": "English"}


def open_dictionary(language: str = "en", own: OwnDictionary = None) -> Dictionary:
    code = str(language).lower().replace("_", "-")
    if not isinstance(own, str | os.PathLike):
        return _dictionary(code, own)
    try:
        changed = os.stat(own).st_mtime_ns
    except OSError as error:
        raise InputError(f"{own} can't be read: {error.strerror}. Check the path.") from None
    return _from_file(code, Path(own).absolute(), changed)


@lru_cache(maxsize=2)
def _from_file(code: str, path: Path, _changed: int) -> Dictionary:
    return _dictionary(code, read_dictionary(path))


def _dictionary(code: str, own: Pronunciations | None) -> Dictionary:
    if code in _ENGLISH:
        return Dictionary(english, own)
    if not own:  # or it may be of any language, and have every word
        espeak.check_language(code)
    return Dictionary(partial(espeak.entries, code, bool(own)), own)
