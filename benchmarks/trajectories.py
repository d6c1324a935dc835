"""`rtfront measure --dct 5` beside fasttrackpy's defaults, on Hillenbrand's test words.

Both read the same files in this process, and speed is a ratio of CPU times. The error is that of
the curve which the coefficients describe, at the authors' points from 10% to 80% of the vowel.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import parselmouth

import rtfront
from benchmarks.formants.scores import slashed
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import Word
from models.doubt import write_words
from rtfront.analysis.statistics.trajectories import cosines, dct_columns

_COUNT = 5
# fasttrackpy takes this much more on each side, and its first frame is twice as far from the edge.
_BUFFER = 0.0125


@table(
    "program | mean error of F1/F2/F3, Hz | CPU, ms a word | times rtfront's"
    " | median gap to rtfront's coefficients",
    timed=True,
)
def curves(count: int = 48) -> Rows:
    """Curves of five coefficients against the authors' contours, on 48 of the test words."""
    every = corpora.hillenbrand("test")
    words = [every[n] for n in sorted(np.random.default_rng(0).permutation(len(every))[:count])]
    with tempfile.TemporaryDirectory() as folder:
        paths = write_words(words, "test", None, Path(folder))
        ours, our_seconds = timed(with_rtfront, words, paths)
        theirs, their_seconds = timed(with_fasttrackpy, words, paths)
    apart = np.nanmedian(np.abs(ours - theirs), axis=0)
    yield ["rtfront", errors(ours, words, 0), 1000 * our_seconds / len(words), "", ""]
    yield [
        "fasttrackpy",
        errors(theirs, words, _BUFFER),
        1000 * their_seconds / len(words),
        f"{their_seconds / our_seconds:.0f}x",
        f"{apart.min():.0f} to {apart.max():.0f}",
    ]


def timed(
    job: Callable[[list[Word], list[Path]], np.ndarray], words: list[Word], paths: list[Path]
) -> tuple[np.ndarray, float]:
    job(words[:1], paths[:1])  # loads what it needs
    started = time.process_time()
    return job(words, paths), time.process_time() - started


def with_rtfront(words: list[Word], paths: list[Path]) -> np.ndarray:
    rows = rtfront.measure(paths, dct=_COUNT)
    found = [[row[column] for column in dct_columns(_COUNT)] for row in rows]
    return np.array(found, float).reshape(len(words), 3, _COUNT)


def with_fasttrackpy(words: list[Word], paths: list[Path]) -> np.ndarray:
    from fasttrackpy import CandidateTracks  # takes seconds

    found = []
    for word, path in zip(words, paths, strict=True):
        start, end, _ = word.phones[0]
        vowel = parselmouth.Sound(str(path)).extract_part(start - _BUFFER, end + _BUFFER)
        found.append(CandidateTracks(vowel).winner.parameters[:3])
    return np.array(found)


def errors(coefficients: np.ndarray, words: list[Word], inset: float) -> str:
    """`inset` is the seconds at each end of a vowel that its track leaves out."""
    found = []
    for own, word in zip(coefficients, words, strict=True):
        seconds = word.phones[0][1] - word.phones[0][0]
        shares = (np.arange(1, 9) / 10 * seconds - inset) / (seconds - 2 * inset)
        found.append(np.abs(cosines(shares.clip(0, 1), _COUNT) @ own.T - word.contour))
    return slashed(np.nanmean(found, axis=(0, 1)))
