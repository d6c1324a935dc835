"""What each of the network's weight files holds."""

import numpy as np
from tqdm import trange

from models.cache import stage
from models.landmarks import calibration, mlp
from models.landmarks.listening import BAND_ONLY
from models.landmarks.phone_network import log_prior
from models.landmarks.quantizing import Layers
from models.landmarks.scenes import FOR_LANDMARKS, SINGLE_WORDS, training_stage
from models.landmarks.speech import Speech, load
from models.landmarks.training import examples, finished
from models.provenance import Run
from models.teacher import pupil
from models.teacher.alignment import follows
from models.teacher.labels import aligned

_FRESH_SCENES = 8000
_ORDER_OF = ("librispeech", "librispeech-other", "common-voice")  # which phone follows which


@stage
def phones(run: Run) -> Layers:
    network = finished("phones", run)
    sentences = (one.phones for corpus in _ORDER_OF for one in aligned(corpus, "train"))
    counted = {"prior": log_prior(examples("phones", run, 0)), "follows": follows(sentences)}
    return network.export() | counted


@stage
def learned(run: Run) -> Layers:
    layers = finished("landmarks", run).export()
    # On scenes that the network has not heard, it is only as sure as it will be in use.
    fresh = _fresh_scenes(int(run.scale * _FRESH_SCENES), run.seed)
    layers |= mlp.train_learned(fresh, layers, run.seed)
    return layers | {"consonant.calibration": calibration.calibrate(fresh[:2000], layers)}


@stage
def paper(run: Run) -> Layers:
    """Howitt trained on clean read sentences."""
    sentences = map(load, pupil.aligned("librispeech-unlabelled", "train"))
    candidates = mlp.collect(sentences, BAND_ONLY)
    return mlp.anneal(mlp.backpropagate_paper(candidates, run.seed), candidates, run.seed)


def _fresh_scenes(count: int, seed: int) -> list[Speech]:
    """Half are single words, which have few vowels each, and most of the decisions that wait."""
    mixes, rows = (FOR_LANDMARKS, SINGLE_WORDS), trange(count, desc="scenes", mininterval=20)
    scenes = (training_stage().scene(np.random.default_rng([seed, n]), mixes[n % 2]) for n in rows)
    return [Speech(scene.samples, scene.phones) for scene in scenes if scene.known_from < 0.5]
