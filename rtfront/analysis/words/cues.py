"""What tells how well a path's phones and words fit the sound."""

from collections.abc import Sequence

import numpy as np

from rtfront.analysis.phones.graphs import STATES
from rtfront.analysis.phones.table import SEGMENTS
from rtfront.analysis.words.evidence import Evidence, likeness, nearest_in_english
from rtfront.analysis.words.text_graph import Placed

# Frames on each side of a word in which a pause is looked for.
FLANK = 12
_NEARBY = 12  # phones on each side, which show how well this speaker is heard
_MANNERS = np.unique([segment.manner for segment in SEGMENTS], return_inverse=True)[1]
_SAME_MANNER = (_MANNERS[:, None] == _MANNERS).astype(np.float32)
_ENGLISH = np.unique([segment.arpabet for segment in SEGMENTS], return_inverse=True)[1]
_IDENTITIES = np.eye(_ENGLISH.max() + 1, dtype=np.float32)[_ENGLISH]

_DISTANCES = -np.log(likeness()) * ~nearest_in_english() / 3


class Cues:
    """`chances` has each phone's probability in each frame from `origin` on."""

    def __init__(
        self, words: Sequence[Placed], chances: np.ndarray, origin: int, evidence: Evidence
    ) -> None:
        self.words, self.origin, self.evidence = words, origin, evidence
        self.phones = [phone for word in words for phone in word.phones]
        self.counts = np.array([len(word.phones) for word in words])
        self.firsts = self.counts.cumsum() - self.counts
        self.starts = np.array([frame for word in words for frame in word.starts]) - origin
        self.stops = np.array([frame for word in words for frame in word.stops]) - origin
        self._gains = np.array([gain for word in words for gain in word.gains])
        self._frames = self.stops - self.starts
        self.chances = chances

        self._means = means = span_means(chances, self.starts, self.stops)
        own = np.zeros_like(means)
        for row, phone in zip(own, self.phones, strict=True):
            for number in phone.numbers:
                row[number] = 1
        self.numbers = np.array([phone.nucleus for phone in self.phones])
        self._is_own = is_own = own @ evidence.pooling > 0
        self.confidence = np.minimum((means * is_own).sum(axis=1), 1)
        rivals = (means @ evidence.pooling) * (evidence.expected & ~is_own)
        self.rivals, self.rival_confidence = rivals.argmax(axis=1), rivals.max(axis=1)
        manner = (means * _SAME_MANNER[self.numbers]).sum(axis=1)
        logs = np.log(np.array([self.confidence, self.rival_confidence, manner]) + 2e-3) / 3
        fit, length = self._gains / self._frames / 2, np.log(self._frames / 8)
        self._basic = np.column_stack([logs[0], fit, length, self.confidence, *logs[1:]])

    def alone(self, place: int) -> "Cues":
        """Those of one word, as if there were no others."""
        return Cues([self.words[place]], self.chances, self.origin, self.evidence)

    def of_phones(self) -> np.ndarray:
        """A phone's own, its neighbours', its word's and its speaker's, and what was heard."""
        gaps = np.log1p(np.append(self.starts[1:] - self.stops[:-1], 0) / 10)
        distances = (self._means * _DISTANCES[self.numbers]).sum(axis=1)
        more = self._frame_by_frame(), distances, self._means[:, 0], gaps
        basic, count = np.column_stack([self._basic, *more]), len(self._basic)
        places = np.arange(count)
        beside = [basic.take(places + step, axis=0, mode="clip")[:, :2] for step in (-1, 1)]
        word = np.repeat(self._word_means(basic[:, :4]), self.counts, axis=0)
        nearby = span_means(basic, (places - _NEARBY).clip(0), (places + _NEARBY).clip(0, count))
        ends = np.zeros((count, 2))
        ends[self.firsts, 0] = ends[self.firsts + self.counts - 1, 1] = 1
        which = _IDENTITIES[self.numbers]
        heard = np.sqrt(self._means @ _IDENTITIES) * (1 - which)
        return np.hstack([basic, *beside, word, nearby, ends, which, heard])

    def _frame_by_frame(self) -> np.ndarray:
        """Each phone's best frame, its mean logarithm, and how sure the network is of anything."""
        firsts = self._frames.cumsum() - self._frames
        phones = np.repeat(np.arange(len(firsts)), self._frames)
        chances = self.chances[np.arange(len(phones)) + (self.starts - firsts)[phones]]
        own = np.log(np.einsum("fp,fp->f", chances, self._is_own[phones]) + 2e-3) / 3
        sums = np.add.reduceat(np.column_stack([own, 2 * chances.max(axis=1)]), firsts)
        return np.column_stack([np.maximum.reduceat(own, firsts), sums / self._frames[:, None]])

    def of_words(self) -> np.ndarray:
        basic, firsts, lasts = self._basic, self.firsts, self.firsts + self.counts - 1
        frames, gains = (np.add.reduceat(each, firsts) for each in (self._frames, self._gains))
        starts, stops = self.starts[firsts], self.stops[lasts]
        # Beyond the sound's ends there is a pause.
        pauses = np.concatenate([np.ones(FLANK), self.chances[:, 0], np.ones(FLANK)])[:, None]
        return np.column_stack(
            [
                self._word_means(np.column_stack([basic, self._frames == STATES])),
                np.minimum.reduceat(basic[:, :2], firsts),
                np.maximum.reduceat(basic[:, 2:3], firsts),
                basic[firsts, :2],
                basic[lasts, :2],
                np.log(self.counts / 5),
                np.arcsinh(gains / 50),
                gains / frames / 2,
                np.log1p((stops - starts - frames) / 20),
                span_means(pauses, starts, starts + FLANK),
                span_means(pauses, stops + FLANK, stops + 2 * FLANK),
            ]
        )

    def _word_means(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.firsts) / self.counts[:, None]


def span_means(rows: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Each span has a row at least."""
    padded = np.concatenate([rows[: stops.max()], rows[:1]])
    sums = np.add.reduceat(padded, np.column_stack([starts, stops]).ravel())[::2]
    return sums / (stops - starts)[:, None].astype(rows.dtype)
