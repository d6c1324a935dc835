"""What `Lexicon` knows of phones: how they are misheard, and when a word is none of its own."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from models.acoustics import Rng
from models.words.fitting import Examples, fit
from rtfront import Lexicon, Phone
from rtfront.analysis.events import Event
from rtfront.analysis.laff.heard_phones import heard_phones
from rtfront.analysis.laff.lexicon import Weighed
from rtfront.analysis.phones.table import PHONES
from rtfront.analysis.words.evidence import likeness, nearest_in_english
from rtfront.analysis.words.hearing import FRAME
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.text_graph import Placed

# Counts that each phone starts with, spread by likeness, since many phones are rare.
_PSEUDOCOUNT = 25
_SIZES = (3, 10, 30, 100)


class Confusions:
    def __init__(self) -> None:
        # When in doubt and when sure: by the phone that was said, then the one that was heard.
        self._heard = np.zeros((2, len(PHONES), len(PHONES)))
        # Anywhere, and at an end of a word that is said alone, where a weak sound is often lost.
        self._said, self._unheard = np.zeros((2, 2, len(PHONES)))
        self._events = 0

    def add(self, true: Sequence[Placed], events: Sequence[Event]) -> None:
        """A phone was heard as the event that it shares most time with, if that is mutual."""
        heard = [event for event in events if isinstance(event, Phone)]
        if not (true and heard):
            return
        numbers, confidences = heard_phones(heard)
        said = np.array([phone.nucleus for word in true for phone in word.phones])
        spans = FRAME * np.concatenate([np.c_[word.starts, word.stops] for word in true])
        starts, ends = np.array([(phone.start, phone.end) for phone in heard]).T
        shared = np.minimum(spans[:, 1:], ends) - np.maximum(spans[:, :1], starts)
        partners = shared.argmax(axis=1)
        paired = (shared.argmax(axis=0)[partners] == np.arange(len(said))) & (shared.max(1) > 0)
        sure, cells = confidences[partners[paired]], (said[paired], numbers[partners[paired]])
        np.add.at(self._heard[0], cells, 1 - sure)
        np.add.at(self._heard[1], cells, sure)
        np.add.at(self._said[0], said, 1)
        np.add.at(self._unheard[0], said, ~paired)
        if len(true) == 1:
            np.add.at(self._said[1], said[[0, -1]], 1)
            np.add.at(self._unheard[1], said[[0, -1]], ~paired[[0, -1]])
        self._events += len(heard)

    def weights(self) -> dict[str, np.ndarray]:
        """Log-odds against an event that belongs to no phone of the word."""
        alike = np.maximum(np.sqrt(likeness()) / 6, 0.3 * nearest_in_english())
        np.fill_diagonal(alike, 1)
        counts = self._heard + _PSEUDOCOUNT / 2 * alike / alike.sum(axis=1, keepdims=True)
        chances = counts / counts.sum(axis=2, keepdims=True)
        usual = counts.sum(axis=1, keepdims=True) / counts.sum(axis=(1, 2), keepdims=True)
        extra = 1 - self._heard.sum() / self._events
        rates = [self._unheard[0].sum() / self._said[0].sum()]
        for lost, said in zip(self._unheard, self._said, strict=True):
            rates.append((lost + _PSEUDOCOUNT * rates[-1]) / (said + _PSEUDOCOUNT))
        unheard = np.array(rates[1:])
        heard_as = np.log(chances / usual / extra * (1 - unheard[0, :, None]))
        found = {"lexicon.heard_as": heard_as, "lexicon.unheard": np.log(unheard)}
        return {name: values.astype(np.float32) for name, values in found.items()}


def fit_lexicon(
    rng: Rng, confusions: Confusions, spoken: Sequence[tuple[ScriptWord, list[Event]]]
) -> dict[str, np.ndarray]:
    """From words that were heard alone."""
    found = confusions.weights()
    texts = [" ".join(phone.label for phone in word.variants[0]) for word, _ in spoken]
    words = list(dict.fromkeys(texts))
    lexicon = Lexicon({word: word for word in words})
    weighed = [lexicon.weigh(events, found) for _, events in spoken]
    trials = [
        (w, words.index(t)) for w, t in zip(weighed, texts, strict=True) if w and w.source == "both"
    ]
    for source, used in {"landmarks": (1, 0), "phones": (0, 1), "both": (1, 1)}.items():
        own = [
            (Weighed(w.scores * used, w.landmarks * used[0], w.phones * used[1]), number)
            for w, number in trials
        ]
        found[f"lexicon.{source}"] = scale = _scale(own) if used[1] else np.array(used, float)
        found |= fit(f"listed.{source}", _listed(rng, own, scale), units=3, decay=3)
    return found


def _scale(trials: list[tuple[Weighed, int]]) -> np.ndarray:
    """What each kind of score counts for, so that the true word is as likely as can be."""
    scores = np.array([weighed.scores - weighed.scores[number] for weighed, number in trials])
    found = optimize.minimize(
        lambda scale: special.logsumexp(scores @ scale, axis=1).mean(), [0.5, 0.5]
    )
    return np.array(found.x)


def _listed(rng: Rng, trials: list[tuple[Weighed, int]], scale: np.ndarray) -> Examples:
    examples = Examples()
    for weighed, number in trials:
        for size in _SIZES:
            others = rng.permutation(np.delete(np.arange(len(weighed.scores)), number))[:size]
            for listed, chosen in ((0, others), (1, [number, *others[1:]])):
                some = weighed._replace(scores=weighed.scores[chosen])
                examples.add(some.cues(some.scores @ scale), listed)
    return examples
