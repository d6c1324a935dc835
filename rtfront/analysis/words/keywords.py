"""Listens for words in running speech. Each is weighed against speech of any kind."""

from collections.abc import Iterator, Sequence
from operator import sub
from typing import NamedTuple

import numpy as np

from rtfront._kernels.search import Search
from rtfront.analysis.phones.graphs import COLUMNS, START
from rtfront.analysis.phones.spelling import Spelled
from rtfront.analysis.phones.table import PHONES
from rtfront.analysis.settings import WordList
from rtfront.analysis.words.cues import FLANK, Cues
from rtfront.analysis.words.dictionary import Dictionary
from rtfront.analysis.words.english.reading import english
from rtfront.analysis.words.evidence import ANY_SPEECH, by_phone, evidence_for
from rtfront.analysis.words.script import ScriptWord, read_keywords
from rtfront.analysis.words.text_graph import Placed, WordNodes

# Frames that are searched at a time, so that how sound is cut into blocks changes nothing.
_STRIDE = 8
# How far a path may fall below speech of any kind, and what a whole word must gain over that.
_BEAM, _LEAST_GAIN = 25.0, 5.0
# Frames that a word may last for each of its phones, pauses included, and that one pause may.
_SLOWEST, _LONGEST_PAUSE = 50, 300
# The share of their frames that two words have in common if they are readings of the same sound.
_SAME_STRETCH = 0.6
# What one must gain over the other to rule it out.
_CLEAR_LEAD = 6.0


class Keywords:
    """A tree of their phones. Streams share it."""

    def __init__(self, words: Sequence[ScriptWord]) -> None:
        self.words, self.evidence, self.nodes = words, evidence_for(words), WordNodes()
        builder = self.nodes.builder
        builder.arc(START, root := builder.node(ANY_SPEECH))
        builder.arc(START, entry := builder.node())
        builder.arc(root, entry)
        branches: dict[tuple[int, Spelled], int] = {}

        def last_node(phones: Sequence[Spelled]) -> int:
            node = entry
            for phone in phones:
                if (node, phone) not in branches:
                    branches[node, phone] = self.nodes.phone(phone, node, first=node == entry)
                node = branches[node, phone]
            return node

        lasts = [list(map(last_node, word.variants)) for word in words]
        self.ends = [self.nodes.end(number, nodes) for number, nodes in enumerate(lasts)]
        # Only a path that has gained enough is still within the beam when it gets here.
        self.alarm = builder.node()
        for end in self.ends:
            builder.arc(end, self.alarm, -_BEAM - _LEAST_GAIN)
        self.graph = builder.build()
        self.longest = _SLOWEST * (2 + max(len(way) for word in words for way in word.variants))


def keywords(words: WordList) -> Keywords:
    return Keywords(read_keywords(words, Dictionary(english)))


class _Peak(NamedTuple):
    gain: float
    word: Placed


class Spotter:
    """Finds where one stream may have a keyword."""

    def __init__(self, keywords: Keywords) -> None:
        self._keywords = keywords
        self._search = Search(keywords.graph, _BEAM, rivals=False)
        self._waiting = np.empty((0, COLUMNS), np.float32)
        # Each phone's probability in the latest frames.
        self._chances = np.empty((0, len(PHONES)), np.float32)
        # By the node at a word's end: its best so far, and those that are not yet given.
        self._peaks: dict[int, _Peak] = {}
        self._pending: dict[int, Placed] = {}

    def hear(self, probabilities: np.ndarray) -> Iterator[tuple[Cues, int]]:
        """Takes the network's rows. Yields candidates, with the number of frames they needed."""
        self._waiting = np.concatenate([self._waiting, probabilities])
        while len(self._waiting) >= _STRIDE:
            self._advance(_STRIDE)
            if self._pending:
                yield from self._candidates(self._search.frames - FLANK)

    def finish(self) -> list[tuple[Cues, int]]:
        self._advance(len(self._waiting))
        return self._candidates(self._search.frames)

    def is_outdone(self, word: Placed) -> bool:
        """Whether another keyword fits the sound of the latest candidate better."""
        gain = sum(word.gains)
        return any(
            sum(other.gains) > gain + _CLEAR_LEAD and _are_rivals(word, other)
            for _, other in self._peaks.values()
            if other.stops[-1] > word.starts[0] and other.number != word.number
        )

    def _advance(self, count: int) -> None:
        keywords, search = self._keywords, self._search
        rows, self._waiting = self._waiting[:count], self._waiting[count:]
        kept = self._chances[-keywords.longest - 4 * FLANK :]
        self._chances = np.concatenate([kept, by_phone(rows)])
        scores, at = keywords.evidence.scores(rows), 0
        while at < count:
            at += search.advance(scores[at:], keywords.alarm)
            if search.score(keywords.alarm) > -np.inf:
                for node, gain in search.reached(keywords.ends[0]):
                    if gain >= _LEAST_GAIN:
                        self._note(node, gain)

    def _note(self, node: int, gain: float) -> None:
        """A word's gain rises until its end, and then falls for a while."""
        peak, path = self._peaks.get(node), self._search.path(node)
        start = path[0][1]
        if peak and gain <= peak.gain and start < peak.word.stops[-1] - _STRIDE:
            return
        if self._search.frames - start <= self._keywords.longest:
            [word] = self._keywords.nodes.words(path)
            if max(map(sub, word.starts[1:], word.stops), default=0) <= _LONGEST_PAUSE:
                self._peaks[node], self._pending[node] = _Peak(gain, word), word

    def _candidates(self, until: int) -> list[tuple[Cues, int]]:
        due = [node for node, word in self._pending.items() if word.stops[-1] <= until]
        words = sorted(map(self._pending.pop, due), key=lambda word: (word.stops[-1], word.number))
        frames, evidence = self._search.frames, self._keywords.evidence
        origin = frames - len(self._chances)
        return [(Cues(words, self._chances, origin, evidence), frames)] if words else []


def _are_rivals(one: Placed, other: Placed) -> bool:
    """Only one of "lights on" and "lights off" was said, but "lights" was with either."""
    starts, stops = (one.starts[0], other.starts[0]), (one.stops[-1], other.stops[-1])
    if min(stops) - max(starts) < _SAME_STRETCH * (max(stops) - min(starts)):
        return False
    sounds = ("".join(str(phone.numbers) for phone in word.phones) for word in (one, other))
    shorter, longer = sorted(sounds, key=len)
    return shorter not in longer
