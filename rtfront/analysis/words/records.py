"""Makes the records of the phones on a path."""

import numpy as np

from rtfront.analysis.events import Phone
from rtfront.analysis.phones.table import PHONES, SEGMENTS
from rtfront.analysis.words.cues import Cues
from rtfront.analysis.words.judges import judge

# Experts are lenient, and even a wrong phone's expected mark is only halfway down their scale.
_STRICTNESS = 3.0


def phones_of(
    cues: Cues, starts: np.ndarray, ends: np.ndarray, decided_at: float
) -> list[tuple[Phone, ...]]:
    """Those of each word. `starts` and `ends` are their times."""
    scores = np.maximum(1 - _STRICTNESS * (1 - judge("mark", cues.of_phones())), 0)
    other = np.where(cues.rival_confidence > cues.confidence, cues.rivals, -1)
    columns = (
        starts.round(4),
        ends.round(4),
        cues.confidence.astype(float).round(4),
        scores.round(4),
    )
    phones = [
        Phone(
            start,
            end,
            decided_at,
            phone.ipa,
            SEGMENTS[phone.nucleus].arpabet,
            confidence,
            score,
            phone.ipa if rival < 0 else PHONES[rival],
            phone.label,
        )
        for phone, start, end, confidence, score, rival in zip(
            cues.phones, *(column.tolist() for column in (*columns, other)), strict=True
        )
    ]
    return [tuple(phones[at : at + n]) for at, n in zip(cues.firsts, cues.counts, strict=True)]
