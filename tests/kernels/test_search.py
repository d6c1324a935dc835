"""The search, against Viterbi's algorithm written plainly."""

import numpy as np
import psutil
import pytest

from rtfront._kernels.search import JOINT, Graph, Search
from rtfront.analysis.phones.graphs import COLUMNS, STATES, loop_phone, phone_loop
from rtfront.analysis.phones.table import PHONES


def random_graph(rng, size=14):
    columns = np.where(rng.random(size) < 0.3, JOINT, np.arange(size))
    columns[:2] = JOINT, 0
    pairs = {(0, 1), *map(tuple, rng.integers(0, size, (3 * size, 2)))}
    pairs = [(a, b) for a, b in sorted(pairs) if a < b or max(columns[[a, b]]) >= 0]
    return columns, [(a, b, float(np.float32(-rng.random()))) for a, b in pairs]


def viterbi(columns, arcs, rows):
    """For each node that is reached, the best score and the (node, frame) of each entry."""

    def enter(paths, into, frame, joints):
        for a, b, weight in sorted(arcs, key=lambda arc: arc[1]):
            if a in paths and (columns[b] < 0) == joints:
                offer = paths[a][0] + weight, [*paths[a][1], (b, frame)]
                into[b] = max(into.get(b, offer), offer)
        return into

    paths = {0: (0.0, [(0, 0)])}
    enter(paths, paths, 0, joints=True)
    for frame, row in enumerate(rows.tolist()):
        moved = enter(paths, {n: p for n, p in paths.items() if columns[n] >= 0}, frame, False)
        paths = {n: (score + row[columns[n]], steps) for n, (score, steps) in moved.items()}
        enter(paths, paths, frame + 1, joints=True)
    return paths


@pytest.mark.parametrize("seed", range(20))
def test_it_finds_the_best_path_however_the_rows_are_cut(seed):
    rng = np.random.default_rng(seed)
    (columns, arcs), rows = random_graph(rng), -5 * rng.random((150, 14), np.float32)
    search = Search(Graph(columns, [True] * len(columns), *zip(*arcs, strict=True)))
    for block in np.split(rows, np.sort(rng.integers(0, len(rows), 4))):
        search.advance(block)
    wanted = viterbi(columns, arcs, rows)
    for node in range(len(columns)):
        score, steps = wanted.get(node, (-np.inf, []))
        assert search.score(node) == pytest.approx(score)
        assert [step[:2] for step in search.path(node)] == steps


def spoken(phones, frames=2):
    rows = np.full((len(phones) * STATES * frames, COLUMNS), -9, np.float32)
    columns = (STATES * np.array(phones)[:, None] + np.arange(STATES)).repeat(frames)
    rows[np.arange(len(rows)), columns] = 0
    return rows


def test_a_loop_spells_what_was_said_and_can_forget_it():
    search = Search(phone_loop(np.full((len(PHONES),) * 2, -1.0)), beam=20)
    search.advance(spoken([0, 7, 30, 7]))
    assert [(loop_phone(n), at) for n, at, _ in search.path()] == [
        (0, 0),
        (7, 6),
        (30, 12),
        (7, 18),
    ]
    assert [at for _, at, _ in search.path(since=13)] == [12, 18]
    rows, before = spoken([3, 4] * 50, 1), psutil.Process().memory_info().rss
    for _ in range(1000):
        search.advance(rows)
        search.forget(search.frames - 3)
    assert [loop_phone(node) for node, _, _ in search.path()] == [3, 4]
    assert psutil.Process().memory_info().rss - before < 2e6


def test_a_circle_of_joints_is_refused():
    with pytest.raises(ValueError, match="not a graph"):
        Graph([JOINT, JOINT, 0], [0, 0, 0], [0, 1], [1, 0], [0, 0])
