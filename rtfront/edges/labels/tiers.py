"""Finds the tiers that hold phones, and whose they are."""

import re
from bisect import bisect_right
from collections.abc import Collection
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rtfront.edges.audio.recordings import printable
from rtfront.edges.labels.alphabets import is_pause
from rtfront.edges.labels.textgrids import Interval, TextGrid, Tier
from rtfront.edges.labels.vowel_labels import best_alphabets, is_written_in, some_of, vowels_among
from rtfront.errors import InputError

# As the Montreal Forced Aligner, FAVE, WebMAUS and ELAN name them, with a speaker on either side.
_PHONES, _WORDS = "phones?|phonemes?|mau", "words?|ort-mau|ort"
_KIND = re.compile(rf"(.*?)(?<![^\W\d_])({_WORDS}|{_PHONES})(?![^\W\d_])(.*)", re.I | re.DOTALL)
_SPEAKER_DASH_KIND = re.compile(r"(?:(.*\S) +- +)?(.*)", re.DOTALL)
_AROUND_A_NAME = " -_@.:/()[]"


class PhoneTier(NamedTuple):
    # Empty where the tier's name holds none.
    speaker: str
    phones: Tier
    words: list[Interval]


def phone_tiers(grid: TextGrid, names: Collection[str]) -> list[PhoneTier]:
    """The tiers that `names` choose, or without names, each speaker's."""
    tiers = _named(grid, names) if names else _found(grid)
    return [_with_speaker(grid, tier, tiers) for tier in tiers]


def describe_tiers(grid: TextGrid) -> str:
    tiers = [f"{tier.name!r} ({some_of(tier.labels)})" for tier in grid.tiers]
    tiers += [f"{name!r} (points)" for name in grid.point_tiers]
    return f"Its tiers: {'; '.join(tiers) or 'none'}."


def label_at(intervals: list[Interval], time: float) -> str:
    at = bisect_right(intervals, time, key=lambda interval: interval.start) - 1
    return intervals[at].label if at >= 0 and time < intervals[at].end else ""


def _named(grid: TextGrid, names: Collection[str]) -> list[Tier]:
    def called(tier: Tier, name: str) -> bool:
        exactly = any(other.name == name for other in grid.tiers)
        return name == tier.name if exactly else name.lower() == _parts(tier.name)[1]

    for name in names:
        if not any(called(tier, name) for tier in grid.tiers):
            raise InputError(
                f"{grid.path} has no interval tier {name!r}. Choose another. {describe_tiers(grid)}"
            )
    return [tier for tier in grid.tiers if any(called(tier, name) for name in names)]


def _found(grid: TextGrid) -> list[Tier]:
    if likely := [tier for tier in grid.tiers if _is(_PHONES, tier)]:
        # "KAN-MAU" and "phone notes" are named like a speaker's phones, and hold none.
        if len(likely) > 1 and any(map(_holds_phones, likely)):
            likely = [tier for tier in likely if _is_plainly_phones(tier) or _holds_phones(tier)]
        # With both "phones" and "phonemes", or "phones-old", vowels would be measured twice.
        filled = [tier for tier in likely if tier.labels]
        clear = not any(_same_speech(*pair) for pair in combinations(filled, 2))
        # Phones under another name, where these are silent, are somebody else's.
        others = (t for t in grid.tiers if t not in likely and len(t.labels) > 3)
        clear &= not any(
            _holds_phones(tier) and all(_overlap(tier, known) < 0.5 for known in likely)
            for tier in others
        )
    else:
        likely = [tier for tier in grid.tiers if _holds_phones(tier)]
        likely = [
            t for t in likely if vowels_among(t.labels, best_alphabets(t.labels)[0])
        ] or likely
        clear = len({_parts(tier.name)[1] for tier in likely}) == 1
    if not clear:
        raise InputError(
            f"It is not clear which tiers of {grid.path} are the phones. "
            f"Name each with --tier. {describe_tiers(grid)}"
        )
    return likely


def _holds_phones(tier: Tier) -> bool:
    return (
        not _is(_WORDS, tier)
        and not tier.name.upper().endswith("-MAU")  # whole words and syllables
        and not all(map(is_pause, tier.labels))
        and is_written_in(tier.labels, best_alphabets(tier.labels)[0], 0.8)
    )


def _same_speech(one: Tier, other: Tier) -> bool:
    (speaker, kind), (other_speaker, other_kind) = _parts(one.name), _parts(other.name)
    if speaker == other_speaker:
        return kind != other_kind
    # People take turns, but a second version of a tier goes along with the first.
    unnamed = not (speaker and other_speaker) and not (speaker + other_speaker).isdigit()
    return unnamed and len(one.labels) > 3 and min(_overlap(one, other), _overlap(other, one)) > 0.9


def _overlap(tier: Tier, other: Tier) -> float:
    """The share of a tier's phones during which the other has one too."""
    middles = [(start + end) / 2 for start, end, label in tier.intervals if not is_pause(label)]
    shared = sum(not is_pause(label_at(other.intervals, middle)) for middle in middles)
    return shared / max(len(middles), 1)


def _with_speaker(grid: TextGrid, tier: Tier, measured: list[Tier]) -> PhoneTier:
    speaker, kind = _parts(tier.name)
    own = [other for other in grid.tiers if _parts(other.name)[0] == speaker]
    word_tiers = [other for other in own if _is(_WORDS, other)]
    # Merging TextGrids in Praat gives each speaker tiers of the same name.
    namesakes = [other for other in own if other.name == tier.name]
    index = next(n for n, other in enumerate(namesakes) if other is tier)
    kinds = {_parts(other.name)[1] for other in measured if other.labels}
    if len(namesakes) > 1:
        speaker = f"{speaker or printable(grid.path.stem)} {index + 1}"
    elif not speaker and kinds - {kind}:
        # Tiers like "Ann" and "Bob" must not be pooled as one speaker.
        speaker = f"{printable(grid.path.stem)} {tier.name}"
    return PhoneTier(speaker, tier, word_tiers[index].intervals if index < len(word_tiers) else [])


def _is_plainly_phones(tier: Tier) -> bool:
    return bool(re.fullmatch(rf"(.* +- +)?({_PHONES})", tier.name, re.IGNORECASE))


def _is(kinds: str, tier: Tier) -> bool:
    return bool(re.fullmatch(kinds, _parts(tier.name)[1]))


@lru_cache(maxsize=1024)
def _parts(name: str) -> tuple[str, str]:
    """The speaker and the kind of a tier named like "Ann - phones", "phones@Ann" or "phones2"."""
    plain = _SPEAKER_DASH_KIND.fullmatch(name)
    assert plain is not None
    if not re.fullmatch(f"{_PHONES}|{_WORDS}", plain[2], re.I) and (match := _KIND.fullmatch(name)):
        sides = (side.strip(_AROUND_A_NAME) for side in (match[1], match[3]))
        return " ".join(filter(None, sides)), match[2].lower()
    return plain[1] or "", plain[2].lower()
