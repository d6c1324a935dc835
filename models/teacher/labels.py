"""The teacher's two rounds.

Its head learns pocketsphinx's English, and aligns every language with the nearest English phones.
It then learns those alignments, and labels all the speech again, also where there is no text.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from models import corpora
from models.cache import stage
from models.corpora import Phone, Utterance
from models.phones import labelled, state_targets
from models.teacher import first_labels, head
from models.teacher.alignment import Aligner, follows
from models.teacher.boundaries import SPECTRA_A_HOP, STEP, sharpen, spectra
from models.teacher.encoder import HOP, encoded
from models.teacher.head import Head, Heard
from models.teacher.transcripts import Transcript, transcripts

_STEPS = (900, 4000)
# The share of a corpus that is dropped: misread, badly recorded or wrongly pronounced by espeak-ng.
_WORST = {"common-voice": 0.2, "speechocean": 0.15, "accents": 0.1, "commands": 0.07}
_OTHERWISE = 0.03

Labelled = tuple[Transcript, Heard, list[Phone]]


def aligned(corpus: str, part: corpora.Part) -> list[Utterance]:
    """One of `corpora.SPEECH`, with IPA phones. A stop is a closure (t̚) and a release (t)."""
    root = corpora.cache_folder() if corpus == "prompts" else corpora.data_folder()
    return [
        Utterance(root / corpus / name, speaker, phones)
        for name, speaker, its_part, phones in _labels(corpus)
        if its_part == part
    ]


def held_vowels(part: corpora.Part) -> list[Utterance]:
    """Each is its file's vowel, for as long as it is loud."""
    found = []
    for path, speaker, its_part, _ in transcripts("held-vowels"):
        if its_part == part and path.stem != "phrase":
            level = spectra(corpora.read(path)).max(axis=1)
            loud = np.flatnonzero(level > np.median(level) - 15) * STEP
            vowel = labelled(path.stem[0], path.stem[0], 0)
            found.append(Utterance(path, speaker, [(loud[0], loud[-1] + STEP, vowel)]))
    return found


@stage
def _labels(corpus: str) -> list[tuple[Path, str, corpora.Part, list[Phone]]]:
    return [
        (
            text.path.relative_to(next(p for p in text.path.parents if p.name == corpus)),
            text.speaker,
            text.part,
            sharpen(phones, heard.spectra),
        )
        for text, heard, phones in _label(corpus, *_second_teacher(), untold=True)
    ]


@stage
def _first_teacher() -> tuple[Head, np.ndarray]:
    found = [
        (text, heard, sharpen(phones, heard.spectra))
        for text, heard in _recordings(first_labels.CORPUS)
        if (phones := first_labels.first_labels(text.path))
    ]
    return _taught(found, _STEPS[0])


@stage
def _second_teacher() -> tuple[Head, np.ndarray]:
    first = _first_teacher()
    found = [one for corpus in corpora.SPEECH for one in _label(corpus, *first, untold=False)]
    return _taught(found, _STEPS[1])


def _taught(found: list[Labelled], steps: int) -> tuple[Head, np.ndarray]:
    lessons = [
        (heard, state_targets(phones, (np.arange(2 * len(heard.encoded)) + 0.5) / 100)[:, 0])
        for _, heard, phones in found
    ]
    return head.train(lessons, steps), follows(phones for _, _, phones in found)


def _label(corpus: str, teacher: Head, order: np.ndarray, untold: bool) -> list[Labelled]:
    """The recordings that fit best, among those with a text and among those without."""
    aligner, found = Aligner(teacher.prior, order), []
    for text, heard in tqdm(list(_recordings(corpus)), corpus, mininterval=20):
        if text.words or (untold and corpus != "held-vowels"):
            found.append((text, heard, *aligner.align(teacher.posteriors(heard), text.words)))
    kept = []
    for told in (True, False):
        group = [one for one in found if bool(one[0].words) == told and one[3] > -np.inf]
        group.sort(key=lambda one: one[3])
        kept += [one[:3] for one in group[int(_WORST.get(corpus, _OTHERWISE) * len(group)) :]]
    return sorted(kept, key=lambda one: one[0].path)


def _recordings(corpus: str) -> Iterator[tuple[Transcript, Heard]]:
    return zip(transcripts(corpus), map(Heard, encoded(corpus), _spectra(corpus)), strict=True)


@stage
def _spectra(corpus: str) -> list[np.ndarray]:
    sounds = map(corpora.read, corpora.sounds(corpus))
    return [spectra(sound)[: len(sound) // HOP * SPECTRA_A_HOP] for sound in sounds]
