"""Phones' scores: beside experts' marks, for native speakers, and for phones that were not said."""

import numpy as np

import rtfront
from benchmarks.tables import Rows, table
from benchmarks.words import sentences
from models.corpora import RATE
from models.words.speech import learners
from rtfront.analysis.phones.spelling import spelled

# Phones that learners of English say for one another.
_PAIRS = "TH S, DH Z, R L, V W, B V, P B, S SH, T D, N L, IY IH, EH AE, UW UH, AA AH"
_PARTNERS = {a: b for pair in _PAIRS.split(", ") for a, b in (pair.split()[::-1], pair.split())}


def _beside_experts() -> tuple[float, int]:
    pairs: list[tuple[float | None, float]] = []
    for path, marked in learners("test"):
        dictionary = {word["word"]: word["phones"] for word in marked}
        text = " ".join(word["word"] for word in marked)
        for word, marks in zip(
            rtfront.align(path, text=text, dictionary=dictionary), marked, strict=True
        ):
            if len(word.phones) == len(marks["scores"]):
                pairs += zip([phone.score for phone in word.phones], marks["scores"], strict=True)
    return float(np.corrcoef(np.array(pairs, float).T)[0, 1]), len(pairs)


def _swapped(rng: np.random.Generator, samples: np.ndarray, words: list[rtfront.Word]) -> list:
    """In every third word, one phone is asked for as its partner. Gives each, and what was said."""
    labels = [[str(phone.label) for phone in word.phones] for word in words if word.phones]
    changed = []
    for number, own in list(enumerate(labels))[::3]:
        if places := [n for n, label in enumerate(own) if label.rstrip("12") in _PARTNERS]:
            place = rng.choice(places)
            changed.append((number, place, spelled(own[place])[0].ipa))
            own[place] = _PARTNERS[own[place].rstrip("12")]
    dictionary = {f"w{number}": " ".join(own) for number, own in enumerate(labels)}
    found = rtfront.align(samples, RATE, text=" ".join(dictionary), dictionary=dictionary)
    return [(found[n].phones[place], said) for n, place, said in changed if found[n].phones]


@table("measure | phones | value")
def scores() -> Rows:
    correlation, count = _beside_experts()
    yield ["correlation with five experts' mean mark", count, f"{correlation:.2f}"]
    rng, native, swapped = np.random.default_rng(0), [], []
    for sentence in sentences.timit():
        words = rtfront.align(sentence.samples, RATE, text=sentence.text)
        native += [(phone.score or 0) < 0.5 for word in words for phone in word.phones]
        swapped += _swapped(rng, sentence.samples, words)
    for name, flags in {
        "a native speaker's phone scores under 0.5, %": native,
        "a swapped phone scores 0.5 or more, %": [phone.score >= 0.5 for phone, _ in swapped],
        "`heard` names what was said in its place, %": [p.heard == said for p, said in swapped],
    }.items():
        yield [name, len(flags), 100 * float(np.mean(flags))]
