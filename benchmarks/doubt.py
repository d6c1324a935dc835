"""How well `doubt` finds the wrong rows of `rtfront measure`, on Hillenbrand's words in noise.

Each word is measured at its middle, with five draws of the noises. It is wrong if any of F1 to F3
is over 15% from the authors' corrected value.
"""

import numpy as np

from benchmarks.tables import Rows, table
from models import corpora
from models.doubt import WRONG, measure_words

_DRAWS = 5


@table("noise at | wrong, % | found by doubt, % | by uncertainty alone | at best | mean doubt, %")
def wrong_words(part: corpora.Part = "test") -> Rows:
    """Of the test words with a formant over 15% off, the share in the most doubtful tenth."""
    words = corpora.hillenbrand(part)
    return (score(words, part, snr_db) for snr_db in (20, 10, 5, 0))


def score(words: list[corpora.Word], part: corpora.Part, snr_db: float) -> list[object]:
    truth, counts = np.array([word.contour[4] for word in words]), []
    for seed in range(_DRAWS):
        measured = measure_words(words, part, snr_db, [50], seed)
        hertz, doubt = measured.formants(), measured.numbers("doubt")
        wrong = (np.abs(hertz / truth - 1) > WRONG).any(axis=1)
        uncertainty = np.column_stack([measured.numbers(f"f{n}_uncertainty") for n in (1, 2, 3)])
        orders = (doubt, (uncertainty / hertz).max(axis=1), 1.0 * wrong)
        found = [wrong[np.argsort(-order)[: round(len(words) / 10)]].sum() for order in orders]
        counts.append([wrong.sum(), *found, doubt.sum()])
    errors, *found, doubts = np.sum(counts, axis=0)
    percent = 100 / _DRAWS / len(words)
    return [f"{snr_db} dB", errors * percent, *(100 * n / errors for n in found), doubts * percent]
