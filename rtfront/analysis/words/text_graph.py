"""The graph of a transcript, in which speech may be left out and words may not have been said."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rtfront._kernels.search import JOINT
from rtfront.analysis.phones.graphs import START, GraphBuilder
from rtfront.analysis.phones.spelling import Spelled
from rtfront.analysis.words.evidence import ANY_SPEECH, SILENCE
from rtfront.analysis.words.script import ScriptWord

# What a path pays for a pause, and for a stretch of speech that the text leaves out.
PAUSE_COST, UNTOLD_COST = 4.0, 55.0
# For the first of some words that were not said, for each further one, and for an optional one.
UNSAID_COST, FURTHER_COST, OPTIONAL_COST = 30.0, 4.0, 2.0

# A marked node, the frame at which a path entered it, and the path's score until then.
Step = tuple[int, int, float]


class Placed(NamedTuple):
    """A word on a path."""

    number: int
    phones: list[Spelled]
    # Each phone's first frame, the frame after its last, and what the path earned in it.
    starts: list[int]
    stops: list[int]
    gains: list[float]


class WordNodes:
    """Adds words to a graph, and reads them back from a path through it."""

    def __init__(self) -> None:
        self.builder = GraphBuilder()
        # By its first node: a phone, and whether it begins a word.
        self._phones: dict[int, tuple[Spelled, bool]] = {}
        self._ends: dict[int, int] = {}

    def phone(self, phone: Spelled, after: int, first: bool) -> int:
        """Returns its last node."""
        builder = self.builder
        if phone.after_gap:
            pause, joint = builder.node(SILENCE, marked=True), builder.node()
            builder.arc(after, pause, -PAUSE_COST)
            builder.arc(pause, joint)
            builder.arc(after, joint)
            after = joint
        self._phones[len(builder.columns)] = phone, first
        for number in phone.numbers:
            after = builder.phone(number, after)
        return after

    def end(self, number: int, lasts: Sequence[int]) -> int:
        """The joint at which a word is complete, after any of these nodes."""
        node = self.builder.node(marked=True)
        self._ends[node] = number
        for last in lasts:
            self.builder.arc(last, node)
        return node

    def words(self, path: Sequence[Step]) -> Iterator[Placed]:
        """Those of which the path has all."""
        word: Placed | None = None
        for node, frame, score in path:
            phone, first = self._phones.get(node, (None, False))
            if first:
                word = Placed(-1, [], [], [], [])
            # The later parts of a phone such as [ja] are marked too.
            if word is None or not (phone or self.builder.columns[node] in (SILENCE, JOINT)):
                continue
            if len(word.stops) < len(word.starts):
                word.stops.append(frame)
                word.gains[-1] += score
            if phone:
                word.phones.append(phone)
                word.starts.append(frame)
                word.gains.append(-score)
            elif node in self._ends:
                yield word._replace(number=self._ends[node])
                word = None


class TextGraph:
    def __init__(self, script: Sequence[ScriptWord]) -> None:
        self.nodes = nodes = WordNodes()
        builder = nodes.builder
        # Before each word: the joint of paths that are passing over words.
        self.passing = [builder.node()]
        before = self._between_words(START)
        for number, word in enumerate(script):
            lasts = []
            for variant in word.variants:
                last = before
                for at, phone in enumerate(variant):
                    last = nodes.phone(phone, last, first=not at)
                lasts.append(last)
            end, passing = nodes.end(number, lasts), builder.node()
            builder.arc(before, passing, -UNSAID_COST)
            builder.arc(self.passing[-1], passing, -FURTHER_COST)
            self.passing.append(passing)
            earlier, before = before, self._between_words(end)
            if word.optional:
                builder.arc(earlier, before, -OPTIONAL_COST)
        self.last = before
        self.graph = builder.build()

    def _between_words(self, after: int) -> int:
        builder = self.nodes.builder
        joint = builder.node()
        builder.arc(after, joint)
        builder.arc(self.passing[-1], joint)
        for column, cost in ((SILENCE, PAUSE_COST), (ANY_SPEECH, UNTOLD_COST)):
            builder.arc(joint, state := builder.node(column), -cost)
            builder.arc(state, joint)
        return joint
