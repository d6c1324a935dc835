"""Scores the shipped landmark detector on the test speakers and noises."""

import numpy as np

import rtfront
from benchmarks.formants.peers import praat
from benchmarks.formants.scores import fields, mean_error, slashed
from benchmarks.formants.tokens import CEILINGS, Token
from benchmarks.landmarks.conditions import conditions, without_speech
from benchmarks.landmarks.scores import COLUMNS, calibration_error, columns, score
from benchmarks.report import print_table
from models import corpora
from models.corpora import RATE
from models.landmarks.speech import Speech, load


def carried_formants(words: list[corpora.Word]) -> list[object]:
    """A landmark's own formants, and Praat's around it, against the corrected contour."""
    found, moments = [], []
    for word in words:
        samples, (start, end, _) = corpora.read(word.path), word.phones[0]
        times = start + (end - start) * np.arange(1, 9) / 10
        for mark in [m for m in rtfront.analyze(samples, RATE) if times[0] <= m.time <= times[-1]][
            :1
        ]:
            truth = np.array([np.interp(mark.time, times, formant) for formant in word.contour.T])
            found.append(mark)
            moments.append(
                Token(samples, mark.time - 0.02, mark.time + 0.02, truth, CEILINGS[word.group])
            )
    truths = np.array([moment.truth for moment in moments])
    estimates = fields(found, "f{}"), np.array([praat(moment) for moment in moments])
    return [len(found), *(slashed(mean_error(hertz, truths)) for hertz in estimates)]


def main() -> None:
    sentences = [load(utterance) for utterance in corpora.timit()]
    print_table(
        "Sentences",
        f"condition | {COLUMNS}",
        (
            [
                name,
                *columns(
                    score(
                        Speech(alter(s.samples, n), s.phones) for n, s in enumerate(sentences)
                    ).tally
                ),
            ]
            for name, alter in conditions().items()
        ),
    )
    clean = score(sentences)
    error = calibration_error(clean.confidences, clean.tally.correct)
    print(f"\nExpected calibration error: {error:.3f}")
    contexts, missed, inserted = map(np.array, zip(*clean.vowels, strict=True))
    print_table(
        "By context",
        "vowel | count | deleted % | inserted %",
        (
            [
                name,
                sum(these := contexts == name),
                100 * missed[these].mean(),
                100 * inserted[these].mean(),
            ]
            for name in np.unique(contexts)
        ),
    )
    print_table(
        "By sensitivity",
        "sensitivity | strict % | deleted | inserted | lenient %",
        (
            [s, *columns(score(sentences, sensitivity=s).tally)[:4]]
            for s in (0.1, 0.3, 0.5, 0.7, 0.9)
        ),
    )
    words = corpora.hillenbrand("test")
    print_table(
        "Words",
        "talkers | strict % | deleted | inserted",
        (
            [group, *columns(score(load(w) for w in words if w.group == group).tally)[:3]]
            for group in ("men", "women", "children")
        ),
    )
    print_table("Formants", "words | rtfront, Hz | Praat, told", [carried_formants(words)])
    print_table(
        "Without speech",
        "sound | source | landmarks a minute",
        without_speech(lambda clip: rtfront.analyze(clip, RATE)),
    )


if __name__ == "__main__":
    main()
