"""Trains both landmark detectors and writes their weights: `python -m models.landmarks`."""

from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from tqdm import trange

from models import corpora
from models.landmarks import calibration, mlp
from models.landmarks.listening import BAND_ONLY, NO_MLP, listen
from models.landmarks.network import Network
from models.landmarks.scenes import Stage
from models.landmarks.scoring import phone_index
from models.landmarks.speech import Speech, load
from models.landmarks.synthetic import lone_close_vowel
from models.landmarks.targets import lone_examples, make_examples
from models.landmarks.training import Learner
from rtfront.analysis.landmarks import design

# Hours of new scenes, and steps. The learning rate rises and falls in each.
ROUNDS = ((12, 3500), (14, 5500), (24, 15000))


def fits(speech: Speech, detector: design.Design) -> bool:
    """Where a half-trained network often disagrees with the labels, they are the likelier fault."""
    heard, vowels = listen(np.pad(speech.samples / 32768, (0, 1600)), detector), speech.vowels
    peaks = [
        (phone_index(vowels, time), cues[mlp.NUCLEUS])
        for time, cues in zip(heard.times, heard.cues, strict=True)
    ]
    marked = {index for index, height in peaks if index is not None and height > 0.1}
    stray = sum(index is None and height > 0.6 for index, height in peaks)
    return len(vowels) - len(marked) + 2 * stray <= 0.25 * len(vowels) + 0.5


def train_learned(scale: float, seed: int) -> mlp.Layers:
    stage, learner = Stage("train"), Learner(Network())
    for number, (hours, steps) in enumerate(ROUNDS):
        if number == len(ROUNDS) - 1:
            so_far = design.learned(learner.network.export() | NO_MLP)
            stage.speakers.weed(partial(fits, detector=so_far))
        learner.train(make_examples(stage, scale * hours, [seed, number]), int(scale * steps), seed)
    lone = [lone_close_vowel(np.random.default_rng([seed, n, 2])) for n in range(2000)]
    mixed = np.concatenate([make_examples(stage, 4 * scale, [seed, 9]), lone_examples(lone[700:])])
    learner.train(mixed, 300, seed, pace=0.08)
    layers = learner.network.export()
    # On scenes that the network has not heard, it is only as sure as it will be in use.
    rows = trange(int(scale * 3500), desc="fresh scenes", mininterval=10)
    scenes = (stage.scene(np.random.default_rng([seed, row, 1, 1])) for row in rows)
    fresh = [Speech(scene.samples, scene.phones) for scene in scenes if scene.known_from < 0.5]
    layers |= mlp.train_learned(fresh + lone[:700], layers, seed)
    return layers | {"consonant.calibration": calibration.calibrate(fresh[:1500], layers)}


def train_paper(seed: int) -> mlp.Layers:
    """Howitt trained on clean read sentences."""
    sentences = map(load, corpora.aligned("librispeech-unlabelled", "train"))
    candidates = mlp.collect(sentences, BAND_ONLY)
    return mlp.anneal(mlp.backpropagate_paper(candidates, seed), candidates, seed)


@click.command(help=__doc__)
@click.option("--scale", default=1.0, show_default=True, help="Of the scenes and the steps.")
@click.option("--seed", default=0, show_default=True)
@click.option("--out", default=design.WEIGHTS, type=click.Path(exists=True, path_type=Path))
def main(scale: float, seed: int, out: Path) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    for name, layers in (("paper", train_paper(seed)), ("learned", train_learned(scale, seed))):
        np.savez_compressed(out / design.weights_path(name).name, allow_pickle=False, **layers)


if __name__ == "__main__":
    main()
