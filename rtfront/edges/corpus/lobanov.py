"""Lobanov's normalization: each formant as a z-score among its speaker's measurements."""

import math
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from rtfront.edges.corpus.results import Finished, Result, Row

_FORMANTS = ("f1", "f2", "f3")
COLUMNS = tuple(f"{formant}_lobanov" for formant in _FORMANTS)


@dataclass(slots=True)
class _Spread:
    """A running mean and standard deviation, by Welford's method."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self.squares += step * (value - self.mean)

    def score(self, value: float | None) -> float | None:
        if value is None or self.squares == 0:
            return None
        return (value - self.mean) / math.sqrt(self.squares / (self.count - 1))


def normalized(results: Iterable[Finished]) -> Iterator[Finished]:
    """The results with `COLUMNS` added. They wait on disk until every speaker is complete."""
    spreads: dict[tuple[str, str], _Spread] = defaultdict(_Spread)

    def scored(row: Row) -> Row:
        scores = (spreads[row["speaker"], formant].score(row[formant]) for formant in _FORMANTS)
        return row | dict(zip(COLUMNS, scores, strict=True))

    with tempfile.TemporaryFile() as waiting:
        for recording, result in results:
            pickle.dump((recording, result), waiting)
            for row in result.rows():
                for formant in _FORMANTS:
                    if row[formant] is not None:
                        spreads[row["speaker"], formant].add(row[formant])
        end = waiting.tell()
        waiting.seek(0)
        while waiting.tell() < end:
            recording, result = pickle.load(waiting)
            rows, extended = map(scored, result.rows()), Result(result.summary)
            while some := list(islice(rows, 256)):
                extended.add(some)
            yield recording, extended
