"""Trains both landmark detectors and writes their weights: `python -m models.landmarks`."""

from copy import deepcopy
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from tqdm import trange

from models import corpora
from models.cache import cached
from models.landmarks import calibration, mlp
from models.landmarks.listening import BAND_ONLY, NO_MLP, listen
from models.landmarks.network import Network
from models.landmarks.scenes import Stage
from models.landmarks.scoring import phone_index
from models.landmarks.speech import Speech, load
from models.landmarks.targets import make_examples
from models.landmarks.training import Learner
from rtfront.analysis.landmarks import detectors

# Hours of new scenes, steps, and the highest learning rate. It rises and falls in each round.
ROUNDS = ((12, 3500, 1), (14, 5500, 1), (24, 15000, 1), (44, 28000, 0.7), (14, 4500, 0.2))
_FIRST_WEEDED = 2
# The share of the last round that is kept. All of it helps whisper more, and costs sentences.
_LAST_SHARE = 0.3


def fits(speech: Speech, detector: detectors.Detector) -> bool:
    """Where a half-trained network often disagrees with the labels, they are the likelier fault."""
    heard, vowels = listen(np.pad(speech.samples / 32768, (0, 1600)), detector), speech.vowels
    peaks = [
        (phone_index(vowels, time), cues[mlp.NUCLEUS])
        for time, cues in zip(heard.times, heard.cues, strict=True)
    ]
    marked = {index for index, height in peaks if index is not None and height > 0.1}
    stray = sum(index is None and height > 0.6 for index, height in peaks)
    return len(vowels) - len(marked) + 2 * stray <= 0.25 * len(vowels) + 0.5


def weed(stage: Stage, network: Network) -> None:
    stage.speakers.weed(partial(fits, detector=detectors.learned(network.export() | NO_MLP)))


def train_round(stage: Stage, network: Network, number: int, scale: float, seed: int) -> Network:
    hours, steps, pace = ROUNDS[number]
    if number >= _FIRST_WEEDED:
        weed(stage, network)
    examples = make_examples(stage, scale * hours, [seed, number])
    Learner(network).train(examples, int(scale * steps), seed, pace)
    return network


def fresh_scenes(stage: Stage, count: int, seed: int) -> list[Speech]:
    """Half are single words, which have few vowels each, and most of the decisions that wait."""
    rows = trange(count, desc="fresh scenes", mininterval=10)
    kinds = None, "one word"
    scenes = (stage.scene(np.random.default_rng([seed, n, 1, 1]), kinds[n % 2]) for n in rows)
    return [Speech(scene.samples, scene.phones) for scene in scenes if scene.known_from < 0.5]


def train_learned(scale: float, seed: int) -> mlp.Layers:
    stage, network = Stage("train"), Network()
    for number in range(len(ROUNDS)):
        before, train = deepcopy(network), partial(train_round, stage, network, number, scale, seed)
        network = cached(f"landmark-network-{scale:g}-{seed}-{number}", train)
    for new, old in zip(network.parameters(), before.parameters(), strict=True):
        new.data.lerp_(old.data, 1 - _LAST_SHARE)
    weed(stage, network)
    # On scenes that the network has not heard, it is only as sure as it will be in use.
    fresh, layers = fresh_scenes(stage, int(scale * 10000), seed), network.export()
    layers |= mlp.train_learned(fresh, layers, seed)
    return layers | {"consonant.calibration": calibration.calibrate(fresh[:2000], layers)}


def train_paper(seed: int) -> mlp.Layers:
    """Howitt trained on clean read sentences."""
    sentences = map(load, corpora.aligned("librispeech-unlabelled", "train"))
    candidates = mlp.collect(sentences, BAND_ONLY)
    return mlp.anneal(mlp.backpropagate_paper(candidates, seed), candidates, seed)


@click.command(help=__doc__)
@click.option("--scale", default=1.0, show_default=True, help="Of the scenes and the steps.")
@click.option("--seed", default=0, show_default=True)
@click.option("--out", default=detectors.WEIGHTS, type=click.Path(exists=True, path_type=Path))
def main(scale: float, seed: int, out: Path) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    for name, layers in (("paper", train_paper(seed)), ("learned", train_learned(scale, seed))):
        np.savez(out / detectors.weights_path(name).name, allow_pickle=False, **layers)


if __name__ == "__main__":
    main()
