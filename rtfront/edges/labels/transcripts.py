"""Reads what is said in a recording: plain text, subtitles, or a TextGrid of utterances."""

from collections import Counter
from collections.abc import Collection
from itertools import combinations, groupby, takewhile
from pathlib import Path
from typing import NamedTuple

from rtfront.analysis.words.text import Token, tokens
from rtfront.edges.labels.subtitles import is_subtitles, subtitle_lines
from rtfront.edges.labels.textgrids import TextGrid, Tier, read_textgrid
from rtfront.edges.labels.tiers import describe_tiers, label_at
from rtfront.edges.labels.turns import Turn, turns
from rtfront.edges.text import read_text
from rtfront.errors import InputError

# The earliest is used where a recording has several.
SUFFIXES = (".lab", ".txt", ".srt", ".vtt")
# Seconds by which a word may stick out of its utterance, since people mark those roughly.
_MARGIN = 0.2


class Passage(NamedTuple):
    """Words that are said one after another, somewhere from `start` to `end`."""

    words: list[Token]
    # Of each word. Empty where the transcript has only one.
    speakers: list[str]
    start: float = 0.0
    end: float = float("inf")

    @property
    def heading(self) -> set[str]:
        """Labels such as "Date" that come once, before the turns of a dialogue."""
        counts = Counter(speaker for speaker, _ in groupby(self.speakers))
        first = set(takewhile(lambda speaker: counts[speaker] == 1, counts))
        return first if len(first) < len(counts) else set()


def read_transcript(path: Path, tiers: Collection[str] = ()) -> list[Passage]:
    """Only a TextGrid's times are used. Those of subtitles are often off by seconds."""
    if path.suffix.lower() == ".textgrid":
        passages = _utterances(read_textgrid(path), tiers)
    else:
        lines = read_text(path).splitlines()
        passages = [_in_one_piece(turns(subtitle_lines(lines) if is_subtitles(lines) else lines))]
    if not (passages := [passage for passage in passages if passage.words]):
        raise InputError(f"{path} has no words. Write what is said in it.")
    return passages


def _in_one_piece(said: list[Turn]) -> Passage:
    words = [(word, name or "unknown") for name, text in said for word in tokens(text)]
    several = len({name for _, name in words}) > 1
    return Passage([word for word, _ in words], [name * several for _, name in words])


def _utterances(grid: TextGrid, names: Collection[str]) -> list[Passage]:
    tiers = _speakers_tiers(grid, names)
    passages = []
    for number, tier in enumerate(tiers, 1):
        name = tier.name.strip()
        namesakes = sum(other.name.strip() == name for other in tiers) > 1
        speaker = f"{name} {number}".strip() if namesakes or not name else name
        said = [(i.start, i.end, words) for i in tier.intervals if (words := tokens(i.label))]
        for at, (start, end, words) in enumerate(said):
            before = (said[at - 1][1] + start) / 2 if at else 0
            after = (said[at + 1][0] + end) / 2 if at + 1 < len(said) else end + _MARGIN
            span = max(start - _MARGIN, before), min(end + _MARGIN, after)
            passages.append(Passage(words, [speaker * (len(tiers) > 1)] * len(words), *span))
    return passages


def _speakers_tiers(grid: TextGrid, names: Collection[str]) -> list[Tier]:
    if missing := set(names) - {tier.name for tier in grid.tiers}:
        raise InputError(
            f"{grid.path} has no interval tier {min(missing)!r}. Choose another. "
            f"{describe_tiers(grid)}"
        )
    if names:
        return [tier for tier in grid.tiers if tier.name in names]
    tiers = [tier for tier in grid.tiers if any(map(tokens, tier.labels))]
    # People take turns, but a translation or a tier of words goes along with what it is of.
    if any(min(_shared(a, b), _shared(b, a)) > 0.9 for a, b in combinations(tiers, 2)):
        raise InputError(
            f"It is not clear which tiers of {grid.path} have what is said. "
            f"Name each with --tier. {describe_tiers(grid)}"
        )
    return tiers


def _shared(tier: Tier, other: Tier) -> float:
    """The share of a tier's utterances at whose middle the other has one too."""
    middles = [(start + end) / 2 for start, end, label in tier.intervals if label]
    return sum(bool(label_at(other.intervals, middle)) for middle in middles) / len(middles)
