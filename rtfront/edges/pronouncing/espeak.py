"""Pronunciations in a hundred languages, from a separate program, since it is under the GPL."""

import re
import shutil
import subprocess
from functools import cache

from rtfront.analysis.phones.spelling import GAP, spelled
from rtfront.analysis.words.dictionary import Entry
from rtfront.errors import InputError

# Marks of a change of language, tones (the third is written ɜ), and what else is not IPA.
_NOT_IPA = re.compile(r"\([\w-]+\)|(?<=[^\s_ˈˌ])ɜ|[\d\-.^\"'`#\[\]!;]")


@cache
def voices() -> dict[str, str]:
    """Each language's name by its code. There are none without the program."""
    names: dict[str, str] = {}
    for line in _run("--voices").splitlines()[1:] if shutil.which("espeak-ng") else ():
        _, code, _, name, *_ = line.split()
        for alias in (code, *re.findall(r"\(([\w-]+) \d+\)", line)):
            names.setdefault(alias.lower(), name.replace("_", " ").strip())
    return names


def check_language(language: str) -> None:
    if not voices():
        raise InputError(
            f"The language {language!r} needs the program espeak-ng. "
            "Install it, or give a dictionary that has every word."
        )
    if language not in voices():
        raise InputError(
            f"{language!r} is not a known language. Give a code from `espeak-ng --voices`, "
            "such as de, or a dictionary that has every word."
        )


def entries(language: str, guessed: bool, words: list[str]) -> list[Entry]:
    check_language(language)
    # Alone, a word such as Russian "в" or French "y" is read as the name of its letter.
    letters = [word for word in words if len(word) == 1 and word.isalpha()]
    lines = _lines(language, [*words, *(f"{letter.lower()} 1" for letter in letters)])
    as_words = (line.strip().partition(" ")[0] for line in lines[len(words) :])
    in_talk = dict(zip(letters, as_words, strict=True))
    ways = (
        map(_pronunciation, (in_talk.get(word, ""), line))
        for word, line in zip(words, lines, strict=False)
    )
    return [Entry(tuple(dict.fromkeys(filter(None, each))), guessed) for each in ways]


def _lines(language: str, words: list[str]) -> list[str]:
    lines = _run("-q", "--ipa", "--sep=_", "-b1", "-v", language, text="\n".join(words) + "\n")
    found = lines.splitlines()
    if len(found) == len(words):
        return found
    if len(words) == 1:
        return [" ".join(found)]
    half = len(words) // 2  # some word took several lines
    return _lines(language, words[:half]) + _lines(language, words[half:])


def _pronunciation(line: str) -> str:
    # It has no IPA for the vowel of German "durch".
    parts = _NOT_IPA.sub("", line.replace("??", "ʊɐ")).split()
    phones = ([phone for phone in part.split("_") if _is_a_phone(phone)] for part in parts)
    return f" {GAP} ".join(" ".join(part) for part in phones if part)


def _is_a_phone(text: str) -> bool:
    try:
        return not any(map(str.isupper, text)) and bool(spelled(text))
    except InputError:
        return False


def _run(*options: str, text: str = "") -> str:
    done = subprocess.run(
        ["espeak-ng", *options], input=text, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise InputError(f"espeak-ng failed: {' '.join(done.stderr.split())} Install it again.")
    return done.stdout
