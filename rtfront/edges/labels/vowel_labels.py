"""Chooses the alphabet of a run, and the labels that a user's list names."""

import re
import shlex
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from rtfront.edges.labels.alphabets import ALPHABETS, is_doubtful, is_pause, is_vowel, read_phone
from rtfront.edges.labels.textgrids import TextGrid
from rtfront.errors import InputError


@dataclass(frozen=True)
class VowelLabels:
    """Which labels are vowels in a run, and which of them the user asked for."""

    # Empty for all the vowels.
    listed: tuple[str, ...]
    # Empty until it is settled.
    alphabet: str
    # Whether the list is all that is known, since the labels are in no alphabet of ours.
    only_listed: bool = False

    @classmethod
    def given(cls, vowels: str | Iterable[str] | None, alphabet: str | None) -> Self:
        if isinstance(vowels, str):
            vowels = filter(None, map(str.strip, vowels.split("," if "," in vowels else None)))
        if alphabet and alphabet.lower() not in ALPHABETS:
            raise InputError(f"There is no alphabet {alphabet!r}. Use {', '.join(ALPHABETS)}.")
        return cls(() if vowels is None else tuple(vowels), (alphabet or "").lower())

    def settled(
        self, files: Mapping[str, Collection[str]], all_vowels: bool, marks: Collection[str] = ()
    ) -> Self:
        """With these files' alphabet. `all_vowels` says that unlisted vowels matter too.

        `marks` are the labels of points, which may be anything.
        """
        labels = {label for its_labels in files.values() for label in its_labels}
        likely = self.alphabet or best_alphabets(labels or marks)[0]
        only_listed = bool(self.listed) and not is_written_in(labels, likely, 0.8)
        is_clear = self.alphabet or only_listed or (self.listed and not all_vowels) or not labels
        alphabet = likely if is_clear else choose_alphabet(files)
        settled = replace(self, alphabet=alphabet, only_listed=only_listed)
        # One file of a corpus may well lack the vowels that were listed, but not all of them.
        if self.listed and (labels or marks) and not settled.asked_for(labels, marks):
            raise InputError(
                f"None of {some_of(self.listed)} is in the phone tiers. "
                f"Choose among their labels: {some_of({*labels, *marks}, 100)}."
            )
        return settled

    def vowels(self, labels: Collection[str], grid: TextGrid) -> set[str]:
        """All the vowels among a TextGrid's labels, asked for or not."""
        if not self.listed and not is_written_in(labels, self.alphabet, 0.6):
            raise InputError(
                f"{grid.path} has labels that are not {self.alphabet}: "
                f"{some_of(unknown_among(labels, self.alphabet))}. List the vowels with --vowels, "
                "or choose another --alphabet or --tier."
            )
        known = set() if self.only_listed else vowels_among(labels, self.alphabet)
        return known | self.asked_for(labels)

    def doubtful(self, labels: set[str]) -> set[str]:
        """Those that are left out, but that only their sound can show to be no vowels."""
        return set() if self.listed else {x for x in labels if is_doubtful(x, self.alphabet)}

    def check_left_out(self, sound_like_vowels: Collection[str], labels: Collection[str]) -> None:
        if sound_like_vowels:
            vowels = {self.split(x)[0] for x in self.asked_for(labels)} | set(sound_like_vowels)
            raise InputError(
                f"These labels sound like vowels, but are none in {self.alphabet}: "
                f"{some_of(sound_like_vowels)}. Choose another --alphabet, or list those to "
                f"measure, as in --vowels {shlex.quote(','.join(sorted(vowels)[:200]))}"
            )

    def asked_for(self, labels: Collection[str], marks: Collection[str] = ()) -> set[str]:
        """A list may leave out stress, and have ARPABET in any case."""
        if not self.listed:
            return vowels_among(labels, self.alphabet).union(marks)
        names = set(map(_spelling, self.listed))
        plain = replace(self, only_listed=False).split
        return {x for x in (*labels, *marks) if {_spelling(x), _spelling(plain(x)[0])} & names}

    def split(self, label: str) -> tuple[str, int | None]:
        """The label without its stress or tone, and the stress."""
        phone = None if self.only_listed else read_phone(label, self.alphabet)
        return (phone.vowel, phone.stress) if phone and phone.vowel else (label, None)

    def describe(self, labels: set[str]) -> str:
        measured = self.asked_for(labels)
        unknown = set() if self.listed else unknown_among(labels, self.alphabet)
        groups = {
            "Measured": {self.split(label)[0] for label in measured} or {"nothing"},
            "Left out": labels - measured - unknown,
            "Not known, and left out": unknown,
        }
        parts = [f"{name}: {' '.join(sorted(x)[:100])}." for name, x in groups.items() if x]
        return " ".join(parts if self.only_listed else [f"Alphabet: {self.alphabet}.", *parts])


def _spelling(label: str) -> str:
    return unicodedata.normalize("NFC", label.lower() if is_vowel(label, "arpabet") else label)


def best_alphabets(labels: Collection[str]) -> list[str]:
    """Those that leave the fewest labels unknown, then the fewest unusual, and find a vowel."""

    def misfit(name: str) -> tuple[int, int, bool]:
        phones = [read_phone(label, name) for label in labels]
        unusual = sum(phone.unusual for phone in phones if phone)
        return phones.count(None), unusual, not vowels_among(labels, name)

    misfits = {
        name: misfit(name)
        for name, alphabet in ALPHABETS.items()
        if not alphabet.sign or any(re.search(alphabet.sign, label) for label in labels)
    }
    return [name for name in misfits if misfits[name] == min(misfits.values())]


def choose_alphabet(files: Mapping[str, Collection[str]]) -> str:
    """The one alphabet of all the files, given the labels of each."""
    labels = {label for its_labels in files.values() for label in its_labels}
    chosen, *as_good = best_alphabets(labels)
    for other in as_good:
        if disputed := vowels_among(labels, chosen) ^ vowels_among(labels, other):
            raise InputError(
                f"The labels fit both {chosen} and {other}, which disagree on whether these are "
                f"vowels: {some_of(disputed)}. Name one with --alphabet."
            )
    unknown = unknown_among(labels, chosen)
    for name, its_labels in files.items():
        if unknown.isdisjoint(its_labels) or chosen in (own := best_alphabets(its_labels)):
            continue
        if lost := vowels_among(unknown.intersection(its_labels), own[0]):
            raise InputError(
                f"Most labels are {chosen}, but {name} has vowels in {own[0]}: {some_of(lost)}. "
                "Make a run for each alphabet, name one with --alphabet, or list the --vowels."
            )
    return chosen


def vowels_among(labels: Collection[str], alphabet: str) -> set[str]:
    return {label for label in labels if is_vowel(label, alphabet)}


def unknown_among(labels: Collection[str], alphabet: str) -> set[str]:
    return {label for label in labels if read_phone(label, alphabet) is None}


def is_written_in(labels: Collection[str], alphabet: str, share: float) -> bool:
    """Whether the alphabet has at least this share of the labels that are not pauses."""
    spoken = [label for label in labels if not is_pause(label)]
    return len(spoken) - len(unknown_among(spoken, alphabet)) >= share * len(spoken)


def some_of(labels: Collection[str], most: int = 20) -> str:
    """Labels for a message of one line."""
    shown = [repr(label[:20]) for label in sorted(labels)[:most]]
    return ", ".join(shown + ["..."] * (len(labels) > most)) or "no labels"
