"""Finds the tiers that hold phones, and whose they are."""

import re
from bisect import bisect_right
from collections.abc import Collection
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rtfront.edges.audio.recordings import printable
from rtfront.edges.labels.alphabets import is_pause, is_vowel
from rtfront.edges.labels.textgrids import Interval, TextGrid, Tier
from rtfront.edges.labels.vowel_labels import best_alphabets, is_written_in, some_of, vowels_among
from rtfront.errors import InputError

# As the Montreal Forced Aligner, FAVE, WebMAUS and ELAN name them, with a speaker on either side.
_PHONES, _WORDS = "phones?|phonemes?|mau", "words?|ort-mau|ort"
_KIND = re.compile(rf"(.*?)(?<![^\W\d_])({_WORDS}|{_PHONES})(?![^\W\d_])(.*)", re.I | re.DOTALL)
_SPEAKER_DASH_KIND = re.compile(r"(?:(.*\S) +- +)?(.*)", re.DOTALL)
_AROUND_A_NAME = " -_@.:/()[]"
_TEXT = re.compile(r"[^\W\d_]{3}|\w \w|[\u2e80-\ud7ff]")
# Nobody says so many in a second, so such labels are names for their intervals, like FLEECE.
_MOST_LETTERS = 30


class NoPhoneTier(InputError):
    """The TextGrid has words, and no phones."""


class PhoneTier(NamedTuple):
    # Empty where the tier's name holds none.
    speaker: str
    phones: Tier
    words: list[Interval]


def phone_tiers(
    grid: TextGrid, names: Collection[str], listed: Collection[str] = ()
) -> list[PhoneTier]:
    """The tiers that `names` choose, or without names, each speaker's.

    `listed` are labels that the user calls vowels.
    """
    if not names:
        tiers = _found(grid, listed)
    elif not (tiers := [tier for name in dict.fromkeys(names) for tier in tiers_named(grid, name)]):
        raise InputError(
            f"{grid.path} has no tier {' or '.join(map(repr, names))}. Choose another. "
            f"{describe_tiers(grid)}"
        )
    elif all(_holds_text(tier, listed) and not _is(_PHONES, tier) for tier in tiers):
        raise NoPhoneTier(_which(grid))
    chosen = [tier for tier in grid.tiers + grid.point_tiers if any(tier is t for t in tiers)]
    return [_with_speaker(grid, tier, chosen) for tier in chosen]


def tiers_named(grid: TextGrid, name: str) -> list[Tier]:
    """Those of this very name, or else each speaker's of this kind."""
    tiers = grid.tiers + grid.point_tiers
    exactly = [tier for tier in tiers if tier.name == name]
    return exactly or [tier for tier in tiers if _parts(tier.name)[1] == name.lower()]


def describe_tiers(grid: TextGrid) -> str:
    tiers = [f"{tier.name!r} ({some_of(tier.labels)})" for tier in grid.tiers]
    tiers += [f"{tier.name!r} (points)" for tier in grid.point_tiers]
    return f"Its tiers: {'; '.join(tiers) or 'none'}."


def label_at(intervals: list[Interval], time: float) -> str:
    at = bisect_right(intervals, time, key=lambda interval: interval.start) - 1
    return intervals[at].label if at >= 0 and time < intervals[at].end else ""


def _found(grid: TextGrid, listed: Collection[str]) -> list[Tier]:
    filled = [tier for tier in grid.tiers if tier.labels]
    holding = [tier for tier in filled if _holds_phones(tier, listed)]
    named = [tier for tier in grid.tiers if _is(_PHONES, tier)]
    if named and (not filled or any(tier.labels for tier in named)):
        # "KAN-MAU" and "phone notes" are named like a speaker's phones, and hold none.
        tiers = [tier for tier in named if _is_plainly_phones(tier) or tier in holding] or named
        # Phones under another name, where these are silent, are somebody else's.
        others = (tier for tier in holding if tier not in tiers and len(tier.labels) > 3)
        lost = any(all(_overlap(other, tier) < 0.5 for tier in tiers) for other in others)
        doubled = any(
            _same_speech(a, b) for a, b in combinations(tiers, 2) if a.labels and b.labels
        )
        if not (lost or doubled):
            return tiers
    elif not filled and len(grid.point_tiers) == 1:
        return grid.point_tiers
    elif filled:
        # Notes may look like phones too, but no tier has more labels than the phones have.
        finest = max(
            filled, key=lambda tier: (sum(bool(i.label) for i in tier.intervals), tier in holding)
        )
        if finest in holding and len({_parts(tier.name)[1] for tier in holding}) == 1:
            return holding
        # Points beside the words may be the places to measure, or may be tones.
        has_more = holding or any(tier.points for tier in grid.point_tiers)
        if not has_more and (_holds_text(finest, listed) or _is(_WORDS, finest)):
            raise NoPhoneTier(_which(grid))
    raise InputError(_which(grid))


def _which(grid: TextGrid) -> str:
    return (
        f"It is not clear which tiers of {grid.path} are the phones. "
        f"Name each with --tier. {describe_tiers(grid)}"
    )


def _holds_phones(tier: Tier, listed: Collection[str]) -> bool:
    # WebMAUS's other tiers have whole words and syllables.
    if _is(_WORDS, tier) or tier.name.upper().endswith("-MAU"):
        return False
    alphabet = best_alphabets(tier.labels)[0]
    known = is_written_in(tier.labels, alphabet, 0.8) and vowels_among(tier.labels, alphabet)
    return bool(known) or not tier.labels.isdisjoint(listed)


def _holds_text(tier: Tier, listed: Collection[str]) -> bool:
    # Aligning would give no vowel named like FLEECE, so whoever lists one has labelled them.
    if not all(is_vowel(label, "arpabet") or is_vowel(label, "ipa") for label in listed):
        return False
    spoken = [label for label in tier.labels if not is_pause(label)]
    words = sum(bool(_TEXT.search(label)) for label in spoken)
    to_spare = sum(
        _MOST_LETTERS * (b - a) - len(x) for a, b, x in tier.intervals if not is_pause(x)
    )
    can_be_said = to_spare > 0 or _is(_WORDS, tier) or any(" " in label for label in spoken)
    return words > len(spoken) / 2 and can_be_said and not _holds_phones(tier, listed)


def _same_speech(one: Tier, other: Tier) -> bool:
    """With both "phones" and "phonemes", or "phones-old", vowels would be measured twice."""
    (speaker, kind), (other_speaker, other_kind) = _parts(one.name), _parts(other.name)
    if speaker == other_speaker:
        return kind != other_kind
    unnamed = not (speaker and other_speaker) and not (speaker + other_speaker).isdigit()
    return unnamed and min(_overlap(one, other), _overlap(other, one)) > 0.9


def _overlap(tier: Tier, other: Tier) -> float:
    """The share of a tier's phones during which the other has one too."""
    middles = [(start + end) / 2 for start, end, label in tier.intervals if not is_pause(label)]
    shared = sum(not is_pause(label_at(other.intervals, middle)) for middle in middles)
    return shared / max(len(middles), 1)


def _with_speaker(grid: TextGrid, tier: Tier, measured: list[Tier]) -> PhoneTier:
    speaker, kind = _parts(tier.name)
    own = [other for other in grid.tiers + grid.point_tiers if _parts(other.name)[0] == speaker]
    word_tiers = [other for other in own if _is(_WORDS, other)]
    # Merging TextGrids in Praat gives each speaker tiers of the same name.
    namesakes = [other for other in own if other.name == tier.name]
    index = next(n for n, other in enumerate(namesakes) if other is tier)
    kinds = {_parts(other.name)[1] for other in measured if other.labels or other.points}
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
