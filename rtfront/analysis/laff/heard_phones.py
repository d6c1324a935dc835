"""What the lexicon is told by an utterance's `Phone` events."""

from collections.abc import Iterable
from operator import attrgetter

import numpy as np

from rtfront.analysis.events import Phone
from rtfront.analysis.phones.table import NUMBER, nearest


def heard_phones(events: Iterable[object]) -> tuple[np.ndarray, np.ndarray]:
    """Their places in the table of phones, as they were said, and their confidences."""
    phones = sorted((e for e in events if isinstance(e, Phone)), key=attrgetter("start"))
    known = [(NUMBER[ipa], p.confidence) for p in phones if (ipa := nearest(p.ipa))]
    numbers, confidences = np.array(known, np.float32).reshape(-1, 2).T
    return numbers.astype(int), np.nan_to_num(confidences).clip(0, 1)
