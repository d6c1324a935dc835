"""Gives model-labelled phones to all the training speech: `python -m models.align`.

A frame classifier learns from pocketsphinx's English, aligns every language, and learns again from
the sentences that fitted best. The forced aligner alone gives parts of short vowels to their
neighbours, stretches phones over pauses that it didn't expect, and is often lost on children.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from tqdm import tqdm

from models import corpora
from models.align import english, transcripts
from models.align.aligner import Aligner, frame_classes, frames, spectra
from models.align.boundaries import sharpen
from models.align.transcripts import Transcript
from models.cache import cached, keep
from models.corpora import ENGLISH, Phone, Utterance
from models.phones import FROM_ARPABET, PAUSE

STEPS = (3000, 4000, 8000)  # of each round
# The share of a corpus that is dropped: misread, badly recorded or wrongly pronounced by espeak-ng.
WORST = {"common-voice": 0.2, "prompts": 0.05, "speechocean": 0.1}


@dataclass
class Sentence:
    corpus: str
    transcript: Transcript
    spectrum: np.ndarray
    forced: list[Phone]


def gather() -> list[Sentence]:
    english.align_missing()
    found: list[tuple[str, Transcript, list[Phone]]] = []
    for corpus in ENGLISH:
        for part in corpora.TRAINING_PARTS:
            for u in corpora.sentences(corpus, part):
                forced = [(start, end, FROM_ARPABET.get(p, p)) for start, end, p in u.phones]
                if labels := [label for _, _, label in forced if label != PAUSE]:
                    found.append((corpus, Transcript(u.path, u.speaker, part, labels), forced))
    found += [("common-voice", transcript, []) for transcript in transcripts.common_voice()]
    found += [("prompts", transcript, []) for transcript in transcripts.prompts()]
    return [
        Sentence(corpus, transcript, spectra(corpora.read(transcript.path)), forced)
        for corpus, transcript, forced in tqdm(found, "reading", mininterval=5)
    ]


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    sentences, aligner = cached("to-align", gather), Aligner()
    heard = [frames(sentence.spectrum) for sentence in sentences]
    corpus = np.array([sentence.corpus for sentence in sentences])
    phones = {n: sentence.forced for n, sentence in enumerate(sentences) if sentence.forced}
    for steps in STEPS:
        classes = np.concatenate([frame_classes(p, len(heard[n])) for n, p in phones.items()])
        aligner.learn(torch.cat([heard[n] for n in phones]), classes, steps)
        results = [
            aligner.align(rows, sentence.transcript.labels, sentence.forced)
            for rows, sentence in zip(
                heard, tqdm(sentences, "aligning", mininterval=5), strict=True
            )
        ]
        fits = np.array([fit for _, fit in results])
        least = {
            name: np.quantile(fits[corpus == name], WORST.get(name, 0.01)) for name in set(corpus)
        }
        phones = {n: found for n, (found, fit) in enumerate(results) if fit >= least[corpus[n]]}
    aligned = defaultdict(list)
    for n, found in phones.items():
        path, speaker, part, _ = sentences[n].transcript
        sharp = sharpen(found, sentences[n].spectrum)
        aligned[f"aligned-{corpus[n]}-{part}"].append(Utterance(path, speaker, sharp))
    for name, utterances in aligned.items():
        keep(name, utterances)


if __name__ == "__main__":
    main()
