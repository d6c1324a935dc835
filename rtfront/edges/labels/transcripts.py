"""Reads what is said in a recording: plain text, subtitles, or a TextGrid of utterances."""

import html
import re
from collections.abc import Collection
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from rtfront.analysis.words.text import Token, tokens
from rtfront.edges.labels.textgrids import TextGrid, Tier, read_textgrid
from rtfront.edges.labels.tiers import describe_tiers, label_at
from rtfront.edges.text import read_text
from rtfront.errors import InputError

# The earliest is used where a recording has several.
SUFFIXES = (".lab", ".txt", ".srt", ".vtt")
# Seconds by which a word may stick out of its utterance, since people mark those roughly.
_MARGIN = 0.2
# As Audacity, HTK and TIMIT put them before the words.
_TWO_TIMES = re.compile(r"\s*[\d.,]+\s+(?:\d+[.,]\d+|\d{4,})\s+(?=.*[^\W\d])")
_CUE_TIMES = re.compile(r"\s*[\d:.,]+\s*-->")
_TIME = r"[\[(]?\d+:\d[\d:.,]*[\])]?"
_SPEAKER = re.compile(
    rf"\s*(?:{_TIME}\s*)?(?:<v[^ >]* ([^>]+)>|\[?([^\W\d_][\w.'-]*(?: [\w.'-]+){{0,2}})\]?"
    rf"(?:\s*{_TIME})?:(?=\s|$))"
)


class Passage(NamedTuple):
    """Words that are said one after another, somewhere from `start` to `end`."""

    words: list[Token]
    # Of each word. Empty where the transcript has only one.
    speakers: list[str]
    start: float = 0.0
    end: float = float("inf")


def read_transcript(path: Path, tiers: Collection[str] = ()) -> list[Passage]:
    """Only a TextGrid's times are used. Those of subtitles are often off by seconds."""
    if path.suffix.lower() == ".textgrid":
        passages = _utterances(read_textgrid(path), tiers)
    else:
        lines = read_text(path).splitlines()
        is_subtitles = any(map(_CUE_TIMES.match, lines))
        passages = [_turns(_cues(lines) if is_subtitles else _without_times(lines))]
    if not (passages := [passage for passage in passages if passage.words]):
        raise InputError(f"{path} has no words. Write what is said in it.")
    return passages


def _cues(lines: list[str]) -> list[str]:
    """SRT and WebVTT: a cue's text runs from its times to an empty line."""
    said, in_cue = [], False
    for line in lines:
        if _CUE_TIMES.match(line):
            in_cue = True
        elif not line.strip():
            in_cue = False
        elif in_cue:
            said.append(html.unescape(line))
    return said


def _without_times(lines: list[str]) -> list[str]:
    filled = [line for line in lines if line.strip()]
    times = list(filter(None, map(_TWO_TIMES.match, filled)))
    return [match.string[match.end() :] for match in times] if len(times) == len(filled) else filled


def _turns(lines: list[str]) -> Passage:
    """In a dialogue, "Ann:" at the start of a line names who speaks from there on."""
    labels = list(map(_SPEAKER.match, lines))
    names = [(label[1] or label[2]).strip() for label in labels if label]
    # A story has a "He said:" here and there, but doesn't start with one or repeat it.
    if len(names) < 2 or not (labels[0] or len(names) >= 2 * len(set(names))):
        words = tokens("\n".join(lines))
        return Passage(words, [""] * len(words))
    turns: list[tuple[str, list[str]]] = [("unknown", [])]
    for line, label in zip(lines, labels, strict=True):
        if label:
            turns.append(((label[1] or label[2]).strip(), []))
        turns[-1][1].append(line[label.end() if label else 0 :])
    said = [(word, name) for name, its_lines in turns for word in tokens("\n".join(its_lines))]
    several = len({name for _, name in said}) > 1
    return Passage([word for word, _ in said], [name * several for _, name in said])


def _utterances(grid: TextGrid, names: Collection[str]) -> list[Passage]:
    tiers = _speakers_tiers(grid, names)
    passages = []
    for number, tier in enumerate(tiers, 1):
        namesakes = sum(other.name == tier.name for other in tiers) > 1
        speaker = f"{tier.name} {number}".strip() if namesakes or not tier.name else tier.name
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
