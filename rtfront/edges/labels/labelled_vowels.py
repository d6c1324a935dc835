"""Finds a TextGrid's vowels, each with its speaker, its word and its neighbours."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from rtfront.edges.audio.recordings import printable
from rtfront.edges.labels import vowel_labels
from rtfront.edges.labels.textgrids import Interval, TextGrid, Tier
from rtfront.errors import InputError

# As the Montreal Forced Aligner, FAVE and WebMAUS name them.
_PHONE_TIERS = {"phones", "phone", "phonemes", "phoneme", "mau"}
_WORD_TIERS = {"words", "word", "ort-mau", "ort"}
_SPEAKER_AND_KIND = re.compile(r"(?:(.*\S) +- +)?(.*)", re.DOTALL)
# Intervals closer than this touch.
_GAP = 0.001


class Vowel(NamedTuple):
    start: float
    end: float
    label: str
    # Empty where the tier's name holds none.
    speaker: str
    word: str
    previous: str
    next: str


def find_vowels(
    grid: TextGrid, tier_names: Collection[str], wanted: Collection[str]
) -> tuple[list[Vowel], set[str]]:
    """The vowels in order of time, and the labels that were left out.

    `tier_names` and `wanted` override the choice of tiers and of labels, unless they are empty.
    """
    tiers = _named_tiers(grid, tier_names) if tier_names else _phone_tiers(grid)
    vowels: list[Vowel] = []
    left_out: set[str] = set()
    for tier in tiers:
        labels = tier.labels
        if wanted:
            chosen = vowel_labels.listed_vowels(labels, wanted)
        elif vowel_labels.is_sampa(labels):
            raise InputError(
                f"{grid.path} seems to be in SAMPA. List the vowels with --vowels. {_seen(grid)}"
            )
        else:
            chosen = vowel_labels.known_vowels(labels)
        vowels += _in_context(grid, tier, chosen, tiers)
        left_out |= labels - chosen
    if not vowels and not wanted and not all(map(vowel_labels.is_pause, left_out)):
        raise InputError(
            f"{grid.path} has no ARPABET or IPA vowel in {tiers[0].name!r}. "
            f"List the vowels with --vowels, or choose a tier with --tier. {_seen(grid)}"
        )
    return sorted(vowels), left_out


def some_of(labels: Collection[str], most: int = 20) -> str:
    """Labels for a message of one line."""
    shown = [repr(label[:20]) for label in sorted(labels)[:most]]
    return ", ".join(shown + ["..."] * (len(labels) > most)) or "no labels"


def _named_tiers(grid: TextGrid, names: Collection[str]) -> list[Tier]:
    def called(tier: Tier, name: str) -> bool:
        return name == tier.name or name.lower() == _parts(tier)[1]

    for name in names:
        if not any(called(tier, name) for tier in grid.tiers):
            raise InputError(
                f"{grid.path} has no interval tier {name!r}. Choose another. {_seen(grid)}"
            )
    return [tier for tier in grid.tiers if any(called(tier, name) for name in names)]


def _phone_tiers(grid: TextGrid) -> list[Tier]:
    if likely := [tier for tier in grid.tiers if _parts(tier)[1] in _PHONE_TIERS]:
        # With both "phones" and "phonemes", a speaker's vowels would be measured twice.
        filled = {_parts(tier) for tier in likely if tier.labels}
        clear = len(filled) == len({speaker for speaker, _ in filled})
    else:
        likely = [tier for tier in grid.tiers if _holds_phones(tier)]
        clear = len({_parts(tier)[1] for tier in likely}) == 1
    if not clear:
        raise InputError(
            f"{grid.path} has no tier that is clearly the phones. "
            f"Choose one with --tier. {_seen(grid)}"
        )
    return likely


def _holds_phones(tier: Tier) -> bool:
    labels = {label for label in tier.labels if not vowel_labels.is_pause(label)}
    return (
        _parts(tier)[1] not in _WORD_TIERS
        and bool(vowel_labels.known_vowels(labels))
        and sum(map(vowel_labels.looks_like_phone, labels)) >= 0.8 * len(labels)
    )


def _in_context(
    grid: TextGrid, tier: Tier, chosen: set[str], measured: list[Tier]
) -> Iterator[Vowel]:
    speaker, kind = _parts(tier)
    own = [other for other in grid.tiers if _parts(other)[0] == speaker]
    word_tiers = [other for other in own if _parts(other)[1] in _WORD_TIERS]
    # Merging TextGrids in Praat gives each speaker tiers of the same name.
    namesakes = [other for other in own if other.name == tier.name]
    place = next(n for n, other in enumerate(namesakes) if other is tier)
    if len(namesakes) > 1:
        speaker = f"{speaker or printable(grid.path.stem)} {place + 1}"
    elif not speaker and {_parts(other)[1] for other in measured if other.labels} - {kind}:
        # Tiers like "Ann" and "Bob" must not be pooled as one speaker.
        speaker = f"{printable(grid.path.stem)} {tier.name}"
    words = word_tiers[place].intervals if place < len(word_tiers) else []
    word_starts = [word.start for word in words]

    nothing = Interval(0, 0, "")
    phones = [nothing, *(phone for phone in tier.intervals if phone.end > phone.start), nothing]
    for before, (start, end, label), after in zip(phones, phones[1:], phones[2:], strict=False):
        if label in chosen:
            middle = (start + end) / 2
            at = bisect_right(word_starts, middle) - 1
            word = words[at].label if at >= 0 and middle < words[at].end else ""
            previous = before.label if start - before.end < _GAP else ""
            following = after.label if after.start - end < _GAP else ""
            yield Vowel(start, end, label, speaker, word, previous, following)


def _parts(tier: Tier) -> tuple[str, str]:
    """The speaker and the kind of a tier named like "Ann - phones"."""
    match = _SPEAKER_AND_KIND.fullmatch(tier.name.strip())
    assert match is not None
    return match[1] or "", match[2].lower()


def _seen(grid: TextGrid) -> str:
    tiers = [f"{tier.name!r} ({some_of(tier.labels)})" for tier in grid.tiers]
    tiers += [f"{name!r} (points)" for name in grid.point_tiers]
    return f"Its tiers: {'; '.join(tiers) or 'none'}."
