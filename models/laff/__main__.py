"""python -m models.laff [detectors] [lexicon]: trains on what the shipped front end emits."""

import gc
import json
import sys
import zlib

import numpy as np
import torch

from models.cache import cached
from models.laff import references
from models.laff.cut_words import CutWord
from models.laff.lexicon_training import Words, fit_lexicon
from models.laff.listening import listen_to_all
from models.laff.speakers import Speaker
from models.laff.streams import Pool
from models.laff.training import fit
from rtfront.analysis.laff import detector, layers, lexicon
from rtfront.analysis.phones import inventories

DETECTOR_STEPS, LEXICON_STEPS = 2400, 3000


def heard_once() -> dict[str, list[Speaker]]:
    """Kept until the front end's weights change."""
    own = (detector.WEIGHTS, lexicon.WEIGHTS, inventories.REFERENCES)
    weights = b"".join(p.read_bytes() for p in sorted(layers.FOLDER.iterdir()) if p not in own)
    return cached(f"laff-{zlib.crc32(weights):x}", lambda: listen_to_all(np.random.default_rng(0)))


def train_detectors(heard: dict[str, list[Speaker]]) -> None:
    measured = references.measure(heard["readers"] + heard["languages"])
    inventories.REFERENCES.write_text(json.dumps(measured, ensure_ascii=False) + "\n", "utf-8")
    pools = [
        Pool(heard["words"], streams=17, running=False),
        Pool(heard["readers"], streams=20, running=True),
        # The /hVd/ talkers raise [æ] and front [ɑ]. These show the usual ones, said alone.
        Pool(heard["cut readers"], streams=7, running=False),
        # Learners often say another vowel than the dictionary's, but children's sentences are here.
        Pool(heard["learners"], streams=1, running=True),
        Pool(heard["languages"], streams=21, running=True, evenness=0.3),
        Pool(heard["cut languages"], streams=23, running=False, evenness=0.3),
        Pool(heard["prompts"], streams=2, running=True),
        # Formants that come without other cues are to be read as the IPA's chart has them.
        Pool(heard["synthetic"], streams=9, running=False, bare=0.5),
    ]
    weights = fit(np.random.default_rng(1), pools, DETECTOR_STEPS)
    np.savez(detector.WEIGHTS, allow_pickle=False, **weights)


def train_lexicon(heard: dict[str, list[Speaker]]) -> None:
    def words(*kinds: str) -> list[CutWord]:
        found = (word for kind in kinds for one in heard[kind] for word in one.recordings)
        return [word for word in found if isinstance(word, CutWord)]

    rng = np.random.default_rng(1)
    groups = [words("cut readers", "cut learners", "cut vowels"), words("cut languages")]
    weights = fit_lexicon(rng, Words(rng, groups), LEXICON_STEPS)
    np.savez(lexicon.WEIGHTS, allow_pickle=False, **weights)


if __name__ == "__main__":
    torch.set_num_threads(1)
    gc.disable()  # it would go through half a million events again and again
    stages, heard = {"detectors": train_detectors, "lexicon": train_lexicon}, heard_once()
    for stage in sys.argv[1:] or stages:
        stages[stage](heard)
    print("Score them with `python -m benchmarks laff`.")
