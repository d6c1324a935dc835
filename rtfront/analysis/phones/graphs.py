"""Builds the graphs of phones that the search walks."""

import numpy as np

from rtfront._kernels.search import JOINT, Graph
from rtfront.analysis.phones.table import PHONES

# A phone's beginning, middle and end. A row of scores has these columns for each phone in turn.
STATES = 3
COLUMNS = STATES * len(PHONES)
START = 0


class GraphBuilder:
    """Nodes are numbered as they are made, after START. Weights are log-probabilities."""

    def __init__(self) -> None:
        self.columns, self._marked = [JOINT], [False]
        self._arcs: list[tuple[int, int, float]] = []

    def node(self, column: int = JOINT, marked: bool = False) -> int:
        self.columns.append(column)
        self._marked.append(marked)
        return len(self.columns) - 1

    def arc(self, source: int, target: int, weight: float = 0) -> None:
        self._arcs.append((source, target, weight))

    def phone(self, number: int, after: int, weight: float = 0) -> int:
        """Adds a phone's states, of which the first is marked, and returns the last."""
        for state in range(STATES):
            node = self.node(STATES * number + state, marked=state == 0)
            self.arc(after, node, weight)
            after, weight = node, 0
        return after

    def build(self) -> Graph:
        sources, targets, weights = zip(*self._arcs, strict=True)
        return Graph(self.columns, self._marked, sources, targets, weights)


def phone_loop(follows: np.ndarray) -> Graph:
    """Any string of phones. `follows[a, b]` is the weight of b after a, and a path starts as after
    a pause. The marked nodes are those that `loop_phone` names."""
    builder = GraphBuilder()
    ends = [builder.phone(number, START, weight) for number, weight in enumerate(follows[0])]
    for end, weights in zip(ends, follows.tolist(), strict=True):
        for other, weight in zip(ends, weights, strict=True):
            builder.arc(end, other - STATES + 1, weight)
    return builder.build()


def loop_phone(node: int) -> int:
    return (node - 1) // STATES
