"""python -m models.laff: trains the feature detectors on what the shipped front end emits."""

import json

import numpy as np
import torch

from models import corpora
from models.acoustics import Rng
from models.cache import cached
from models.laff import references
from models.laff.hearing import Setting
from models.laff.speakers import ENGLISH, WORDS, Speaker, english, hear, synthetic
from models.laff.streams import Pool
from models.laff.training import fit
from rtfront.analysis.laff.detector import WEIGHTS
from rtfront.analysis.laff.inventories import REFERENCES

STEPS = 1200


def listen(rng: Rng) -> dict[str, list[Speaker]]:
    noises = corpora.noises("train")

    def heard(corpus: str, most: int, plain: int, varied: int) -> list[Speaker]:
        return [
            hear(ENGLISH, utterances, Setting() if n < plain else Setting.random(rng, noises))
            for utterances in english(corpus, "train", most)
            for n in range(plain + varied)
        ]

    return {
        "words": heard(WORDS, 12, 1, 1),
        "readers": heard("librispeech", 4, 1, 0),
        "synthetic": [synthetic(rng, Setting.random(rng, noises)) for _ in range(80)],
    }


if __name__ == "__main__":
    torch.set_num_threads(1)
    speakers = cached("laff-speakers", lambda: listen(np.random.default_rng(0)))
    measured = references.measure(speakers["readers"])
    REFERENCES.write_text(json.dumps(measured, ensure_ascii=False) + "\n", encoding="utf-8")
    pools = [
        Pool(speakers["words"], streams=20, running=False),
        Pool(speakers["readers"], streams=28, running=True),
        Pool(speakers["synthetic"], streams=16, running=False),
    ]
    np.savez(WEIGHTS, allow_pickle=False, **fit(np.random.default_rng(1), pools, STEPS))
    print(f"Wrote {WEIGHTS}. Score it with `python -m benchmarks.features`.")
