"""Fits the judges of words and phones to the shipped networks."""

from collections import defaultdict

import numpy as np
from tqdm import tqdm

from models.acoustics import Rng
from models.corpora import RATE
from models.laff.cut_words import in_silence
from models.provenance import Run
from models.words import speech, transcripts
from models.words.fitting import Examples, fit
from models.words.keywords import Spotted
from models.words.lexicon import Confusions, fit_lexicon
from models.words.speech import events_of
from rtfront.analysis.events import Event
from rtfront.analysis.words.hearing import FRAME
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.text_graph import Placed

_HEARINGS = 3  # of each recording, each in other surroundings
_NATIVE = "librispeech"
_SHORTEST_ALONE = 30  # frames of a word that is cut from its sentence


class Lessons:
    """All that is gathered from the speech."""

    def __init__(self, vocabulary: list[ScriptWord]) -> None:
        self.said, self.scored, self.spotted = Examples(), Examples(), Spotted(vocabulary)
        self.confusions = Confusions()
        self.alone: list[tuple[ScriptWord, list[Event]]] = []

    def add(self, rng: Rng, spoken: speech.Spoken, other: list[ScriptWord]) -> None:
        corpus, samples, script = spoken
        if len(script) == 1:
            samples = np.pad(samples, RATE // 8)
        sound, rate = speech.recorded(rng, samples)
        heard = speech.probabilities(sound, rate)
        true = transcripts.add_said(self.said, rng, heard, script, other)
        if corpus == _NATIVE:
            transcripts.add_swapped(self.scored, rng, heard, true)
        if corpus in speech.ENGLISH:
            self.spotted.add(rng, heard, script, true)
        if len(script) == 1:
            self.alone.append((script[0], events := events_of(sound, rate)))
            self.confusions.add(true, events)
        elif corpus != _NATIVE or rng.random() < 0.5:
            self.confusions.add(true, events_of(sound, rate, landmarks=False))
        if corpus in (_NATIVE, "accents"):
            self._add_alone(rng, samples, len(samples) * rate / len(sound), script, true)

    def _add_alone(
        self,
        rng: Rng,
        samples: np.ndarray,
        per_second: float,
        script: list[ScriptWord],
        true: list[Placed],
    ) -> None:
        """Few long words were recorded alone, so some are cut from sentences."""
        long = [word for word in true if word.stops[-1] - word.starts[0] >= _SHORTEST_ALONE]
        for word in long[::3]:
            start, stop = (round(n * FRAME * per_second) for n in (word.starts[0], word.stops[-1]))
            sound, rate = speech.recorded(rng, in_silence(samples[start:stop]))
            heard, alone = speech.probabilities(sound, rate), [script[word.number]]
            found = [w for cues in transcripts.walked(alone, heard) for w in cues.words]
            self.spotted.add(rng, heard, alone, found)
            self.alone.append((alone[0], events := events_of(sound, rate)))
            self.confusions.add(found, events)


def gather(rng: Rng, scale: float) -> Lessons:
    recordings = list(speech.tuning_speech(rng, scale))
    scripts = defaultdict(list)
    for spoken in recordings:
        scripts[spoken.corpus].append(spoken.script)
    lessons = Lessons(speech.vocabulary())
    for spoken in tqdm(_HEARINGS * recordings, "words", mininterval=10):
        others = scripts[spoken.corpus]
        lessons.add(rng, spoken, others[rng.integers(len(others))])
    transcripts.add_learners(lessons.scored, rng, scale)
    return lessons


def fitted(rng: Rng, lessons: Lessons) -> dict[str, np.ndarray]:
    return (
        fit_lexicon(rng, lessons.confusions, lessons.alone)
        | fit("said", lessons.said, units=8, decay=4)
        | fit("mark", lessons.scored, units=24, decay=4)
        | fit("spotted", lessons.spotted.examples(), units=12, decay=2)
    )


def judges(run: Run) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(run.seed)
    return fitted(rng, gather(rng, run.scale))
