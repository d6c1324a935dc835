"""Scores the shipped landmark detector on the test speakers and noises."""

from collections.abc import Callable, Iterator

import numpy as np

import rtfront
from benchmarks.formants.peers import praat
from benchmarks.formants.scores import fields, mean_error, slashed
from benchmarks.formants.tokens import CEILINGS, Token
from benchmarks.landmarks.scores import COLUMNS, calibration_error, columns, score
from benchmarks.report import print_table
from models import acoustics, corpora
from models.corpora import RATE
from models.landmarks import nonspeech
from models.landmarks.speech import Speech, load
from rtfront.analysis.resampling import to_working_rate

Condition = Callable[[np.ndarray, int], np.ndarray]


def conditions() -> dict[str, Condition]:
    backgrounds = corpora.noises("test")

    def noisy(snr: float) -> Condition:
        return lambda sound, n: acoustics.mix(sound, backgrounds[n % len(backgrounds)], snr)

    def room(rt60: float, direct_db: float) -> Condition:
        return lambda sound, n: acoustics.reverberate(
            sound, acoustics.simulate_room(np.random.default_rng(n), rt60, direct_db)
        )

    return {
        "clean": lambda sound, _: sound,
        "30 dB quieter, 16 bits": lambda sound, _: np.round(sound * 32768 / 31.6) / 32768,
        **{f"noise at {snr} dB": noisy(snr) for snr in (20, 10, 5, 0)},
        "office: RT60 0.4 s, direct sound +6 dB": room(0.4, 6),
        "classroom: RT60 0.8 s, direct sound 0 dB": room(0.8, 0),
        "telephone": lambda sound, _: to_working_rate(acoustics.telephone(sound), 8000),
    }


def false_alarms() -> Iterator[tuple[str, str, float]]:
    def rate(clips: list[np.ndarray]) -> float:
        found = sum(
            len(rtfront.analyze(clip / (np.abs(clip).max() + 1e-9), RATE)) for clip in clips
        )
        return found * 60 * RATE / sum(map(len, clips))

    yield "all six backgrounds", "recorded", rate(corpora.noises("test"))
    for kind in corpora.BACKGROUNDS + corpora.CREATURES:
        yield kind, "recorded", rate(corpora.noises("test", (kind,)))
    for make in dict.fromkeys(nonspeech.ALL):
        clips = [make(np.random.default_rng([2, n]), 10 * RATE) for n in range(30)]
        yield make.__name__, "synthetic", rate(clips)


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
    print(f"\nExpected calibration error: {calibration_error(clean):.3f}")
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
    print_table("Without speech", "sound | source | landmarks a minute", false_alarms())


if __name__ == "__main__":
    main()
