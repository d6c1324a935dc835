"""python -m models.laff [detectors] [lexicon]: trains on what the shipped front end emits."""

import json
import sys
import zlib
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch

from models import corpora
from models.acoustics import Rng
from models.cache import cached
from models.corpora import Utterance
from models.laff import references
from models.laff.cut_words import CutWord, cut_words
from models.laff.hearing import Setting
from models.laff.lexicon_training import fit_lexicon
from models.laff.speakers import WORDS, Speaker, hear, recorded, synthetic
from models.laff.streams import Pool
from models.laff.training import fit
from models.phones import FROM_ARPABET
from rtfront.analysis.laff import detector, inventories, layers, lexicon

T = TypeVar("T")
DETECTOR_STEPS, LEXICON_STEPS = 3500, 2000


def listen_to_speakers(rng: Rng) -> dict[str, list[Speaker]]:
    noises = corpora.noises("train")

    def heard(corpus: str, most: int, varied: list[float]) -> list[Speaker]:
        """Each speaker once for each of `varied`, the chance of a random setting."""
        return [
            hear(corpus, group, Setting.random(rng, noises) if rng.random() < chance else Setting())
            for group in recorded(corpus, "train", most)
            for chance in varied
        ]

    return {
        "words": heard(WORDS, 12, [0, 1, 1, 1, 1]),
        "readers": heard("librispeech", 5, [0.3]) + heard("librispeech-unlabelled", 1, [0.5]),
        # Learners often say another vowel than the dictionary's, but children's sentences are here.
        "learners": heard("speechocean", 1, [0.5]),
        # These come with rooms and microphones of their own.
        "languages": heard("common-voice", 99, [0]),
        "prompts": heard("prompts", 999, [0, 1]),
        "synthetic": [synthetic(rng, Setting.random(rng, noises)) for _ in range(200)],
    }


def listen_to_words(rng: Rng) -> list[list[CutWord]]:
    noises = corpora.noises("train")

    def cut(corpus: str, most: int, every: int = 1) -> list[CutWord]:
        return [
            word
            for group in recorded(corpus, "train", most)[::every]
            for utterance in group
            for word in cut_words(
                rng,
                utterance,
                Setting.random(rng, noises, narrow=0.5),
                corpus in corpora.ENGLISH,
            )
        ]

    english = cut("librispeech-unlabelled", 1) + cut("librispeech", 10) + cut("speechocean", 2)
    return [english, cut("common-voice", 1, every=3) + cut("prompts", 999)]


def listen_to_vowels(rng: Rng) -> list[CutWord]:
    """The vowels of the /hVd/ words, alone. They show how far a careful vowel can be trusted."""
    noises, vowels = corpora.noises("train"), list[CutWord]()
    for word in 2 * corpora.hillenbrand("train"):
        [(start, end, name)] = word.phones
        vowel = Utterance(word.path, word.speaker, [(start, end, FROM_ARPABET[name])])
        vowels += cut_words(rng, vowel, Setting.random(rng, noises, narrow=0.5), english=True)
    return vowels


def heard_once(listen: Callable[[Rng], T]) -> T:
    """Kept until the front end's weights change."""
    own = (detector.WEIGHTS, lexicon.WEIGHTS, inventories.REFERENCES)
    weights = b"".join(p.read_bytes() for p in sorted(layers.FOLDER.iterdir()) if p not in own)
    name = f"laff-{listen.__name__}-{zlib.crc32(weights):x}"
    return cached(name, lambda: listen(np.random.default_rng(0)))


def train_detectors() -> None:
    speakers = heard_once(listen_to_speakers)
    measured = references.measure(speakers["readers"] + speakers["languages"])
    inventories.REFERENCES.write_text(json.dumps(measured, ensure_ascii=False) + "\n", "utf-8")
    pools = [
        Pool(speakers["words"], streams=16, running=False),
        Pool(speakers["readers"], streams=26, running=True),
        Pool(speakers["learners"], streams=2, running=True),
        Pool(speakers["languages"], streams=40, running=True, evenness=0.3),
        Pool(speakers["prompts"], streams=2, running=True),
        Pool(speakers["synthetic"], streams=10, running=False),
    ]
    weights = fit(np.random.default_rng(1), pools, DETECTOR_STEPS)
    np.savez(detector.WEIGHTS, allow_pickle=False, **weights)


def train_lexicon() -> None:
    english, others = heard_once(listen_to_words)
    groups = [english + heard_once(listen_to_vowels), others]
    weights = fit_lexicon(np.random.default_rng(1), groups, LEXICON_STEPS)
    np.savez(lexicon.WEIGHTS, allow_pickle=False, **weights)


if __name__ == "__main__":
    torch.set_num_threads(1)
    stages = {"detectors": train_detectors, "lexicon": train_lexicon}
    for stage in sys.argv[1:] or stages:
        stages[stage]()
    print("Score them with `python -m benchmarks.features` and `python -m benchmarks.lexicon`.")
