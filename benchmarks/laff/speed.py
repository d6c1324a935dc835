"""What the detectors and the lexicon cost, beyond the front end."""

import time
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from benchmarks.laff.words import dictionary, spread_over
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import RATE
from models.laff.hearing import listen
from rtfront import FeatureDetector, Landmark, Lexicon, VowelEnd

_WORD = 0.5  # s


def microseconds(job: Callable[[Any], object], inputs: Sequence[object]) -> int:
    """Of CPU for each input, in the quickest of five runs."""
    runs = timeit.repeat(lambda: list(map(job, inputs)), timer=time.process_time, number=1)
    return round(1e6 * min(runs) / len(inputs))


@table("job | µs", timed=True)
def jobs() -> Rows:
    sentences = corpora.timit()
    heard = [listen(corpora.read(one.path), RATE, consonants=True) for one in sentences[:40]]
    rows: list[list[object]] = []
    for kind in (Landmark, VowelEnd):
        vowels = [event for events in heard for event in events if isinstance(event, kind)]
        rows.append(
            [f"`detect` a `{kind.__name__}`", microseconds(FeatureDetector().detect, vowels)]
        )
    said = [[event for event in events if 1 <= event.time < 1 + _WORD] for events in heard]
    known = dictionary()
    for count in (10, 10_000):
        words = spread_over(known, count)
        lexicon = Lexicon(words)
        rows += [
            [f"make a `Lexicon` of {count:,} words", microseconds(Lexicon, [words])],
            [f"`rank` {count:,} against {_WORD} s of speech", microseconds(lexicon.rank, said)],
        ]
    rows.append(["the same with `limit=3`", microseconds(partial(lexicon.rank, limit=3), said)])
    return rows
