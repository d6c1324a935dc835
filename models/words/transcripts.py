"""Examples of words that were said and were not, and of phones that were said well and badly."""

import numpy as np

from models import corpora
from models.acoustics import Rng
from models.words import speech
from models.words.fitting import Examples
from rtfront.analysis.phones.spelling import Spelled, spelled
from rtfront.analysis.phones.table import SEGMENTS
from rtfront.analysis.words.cues import Cues
from rtfront.analysis.words.said import Said
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.text_graph import Placed
from rtfront.analysis.words.walk import Walk

# What a word of a faulty transcript counts for, since real ones have fewer mistakes.
_FAULTY_WEIGHT = 0.4
_SWAPPED_SHARE, _UNHEARD = 0.1, 0.01
# What a native speaker's phone counts for, beside one that experts marked.
_NATIVE_WEIGHT = 0.24
# About what experts give a learner's phone that fits as badly, as a share of their full mark.
_SWAPPED_MARK = 0.55
_ENGLISH = [spelled(segment.arpabet.upper())[0] for segment in SEGMENTS[1:] if segment.is_english]


def walked(script: list[ScriptWord], probabilities: np.ndarray) -> list[Cues]:
    walk = Walk(script)
    return walk.hear(probabilities) + walk.finish()


def add_said(
    examples: Examples,
    rng: Rng,
    probabilities: np.ndarray,
    script: list[ScriptWord],
    other: list[ScriptWord],
) -> list[Placed]:
    """From the true script, and one with mistakes or `other` in its place. Gives the true words."""
    groups = walked(script, probabilities)
    true = {word.number: word for cues in groups for word in cues.words}
    if groups:
        examples.add(_said(script, groups).cues()[2], 1)
    words = other if rng.random() < 0.2 else _misheard(rng, script, other)
    if words and (groups := walked(words, probabilities)):
        _, places, cues = _said(words, groups).cues()
        right = [
            any(
                script[n].text.lower() == words[number].text.lower()
                and word.starts[0] <= (start + stop) / 2 < word.stops[-1]
                for n, word in true.items()
            )
            for number, start, stop, _ in places
        ]
        examples.add(cues, right, _FAULTY_WEIGHT)
    return list(true.values())


def _misheard(rng: Rng, script: list[ScriptWord], other: list[ScriptWord]) -> list[ScriptWord]:
    """Some words are replaced, some left out, and some added."""
    found = []
    for word in script:
        chance, stranger = rng.random(), other[rng.integers(len(other))]
        if chance < max(0.1, 0.4 / len(script)):
            found.append(stranger)
        elif chance < 0.96:
            found += [word, *[stranger] * (chance > 0.92)]
    return found


def _said(script: list[ScriptWord], groups: list[Cues]) -> Said:
    said = Said(script)
    for cues in groups:
        said.add(cues)
    return said


def add_learners(examples: Examples, rng: Rng, scale: float) -> None:
    """Each also in other surroundings, since the network knows most of these recordings."""
    for path, words in list(speech.learners("train"))[:: max(round(1 / scale), 1)]:
        script = [ScriptWord(word["word"], (spelled(word["phones"]),)) for word in words]
        samples = corpora.read(path)
        heard = speech.probabilities(samples), speech.probabilities(*speech.recorded(rng, samples))
        for cues in (cues for probabilities in heard for cues in walked(script, probabilities)):
            marks = np.concatenate(
                [words[w.number]["scores"] or [np.nan] * len(w.phones) for w in cues.words]
            )
            examples.add(cues.of_phones()[marks >= 0], marks[marks >= 0] / 2, 0.5)


def add_swapped(
    examples: Examples,
    rng: Rng,
    probabilities: np.ndarray,
    true: list[Placed],
) -> None:
    """A native speaker says every phone well, and none that was put in its place."""
    for chosen in (true, *([word] for word in true[3::8])):
        if not chosen:
            return
        said = [word.phones for word in chosen]
        asked = [
            tuple(swapped(rng, p) if rng.random() < _SWAPPED_SHARE else p for p in phones)
            for phones in said
        ]
        # A learner often says one word, which has no others to be compared with.
        span = slice(chosen[0].starts[0], chosen[-1].stops[-1])
        for cues in walked([ScriptWord("", (phones,)) for phones in asked], probabilities[span]):
            same = [
                a == b for w in cues.words for a, b in zip(w.phones, said[w.number], strict=True)
            ]
            # Where a native speaker's phone is not heard at all, the dictionary is often wrong.
            weights = _NATIVE_WEIGHT * np.where(same, cues.confidence > _UNHEARD, 1)
            examples.add(cues.of_phones(), np.where(same, 1, _SWAPPED_MARK), weights)


def swapped(rng: Rng, phone: Spelled) -> Spelled:
    """Another vowel for a vowel, and for a consonant most often one of its manner."""
    own = SEGMENTS[phone.nucleus]
    others = [SEGMENTS[other.nucleus] for other in _ENGLISH]
    odds = np.array(
        [
            (other.arpabet != own.arpabet)
            * (
                1
                if other.manner == own.manner
                else 0.2 * ("vowel" not in (other.manner, own.manner))
            )
            for other in others
        ]
    )
    return _ENGLISH[rng.choice(len(odds), p=odds / odds.sum())]
