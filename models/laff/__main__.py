"""python -m models.laff: trains the feature detectors on what the shipped front end emits."""

import numpy as np
import torch

from models import corpora
from models.acoustics import Rng
from models.laff.hearing import WORDS, Setting, speakers
from models.laff.streams import Session
from models.laff.training import Pool, fit
from rtfront.analysis.laff.detector import WEIGHTS

STEPS = 5000


def sessions(rng: Rng, corpus: str, most: int, settings: list[str]) -> list[Session]:
    """Each speaker once for each of `settings`: "plain" as recorded, or "varied"."""
    noises, found = corpora.noises("train"), []
    for utterances in speakers(corpus, "train", most):
        for kind in settings:
            setting = Setting() if kind == "plain" else Setting.random(rng, noises)
            found.append(Session.of([setting.hear(utterance) for utterance in utterances]))
    return [session for session in found if len(session.vowels)]


def pools(rng: Rng) -> list[Pool]:
    words = sessions(rng, WORDS, 12, ["plain", *9 * ["varied"]])
    few_readers = sessions(rng, "librispeech", 24, ["plain", "varied"])
    many_readers = sessions(rng, "librispeech-unlabelled", 1, ["plain", "varied", "varied"])
    # Learners often say another vowel than the dictionary's, but children's sentences are here.
    learners = sessions(rng, "speechocean", 4, ["varied"])
    return [
        Pool(words, streams=16, in_order=False),
        Pool(few_readers, streams=8, in_order=True),
        Pool(many_readers, streams=21, in_order=True),
        Pool(learners, streams=3, in_order=True),
    ]


if __name__ == "__main__":
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    np.savez(WEIGHTS, allow_pickle=False, **fit(rng, pools(rng), STEPS))
    print(f"Wrote {WEIGHTS}. Score it with `python -m benchmarks.features`.")
