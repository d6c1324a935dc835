"""Trains both landmark detectors and writes their weights: `python -m models.landmarks`."""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import torch
from tqdm import trange

from models.cache import cached
from models.landmarks import cue_network, judge
from models.landmarks.listening import BAND_ONLY, NO_JUDGE
from models.landmarks.relabel import relabelled
from models.landmarks.scenes import Stage
from models.landmarks.speech import Speech
from models.landmarks.targets import make_examples
from rtfront.analysis.landmarks import design


def fresh_scenes(stage: Stage, count: int, seed: int) -> Iterator[Speech]:
    """Scenes that the cue network has not heard, where it is only as sure as it will be in use."""
    for row in trange(count, desc="judging scenes", mininterval=2):
        scene = stage.scene(np.random.default_rng([seed, row, 1]))
        yield Speech(scene.samples, scene.phones)


@click.command(help=__doc__)
@click.option("--scenes", default=20000, show_default=True, help="Of 12 s each.")
@click.option("--steps", default=60000, show_default=True)
@click.option("--units", default=64, show_default=True)
@click.option("--depth", default=2, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--out", default=design.WEIGHTS, type=click.Path(exists=True, path_type=Path))
def main(scenes: int, steps: int, units: int, depth: int, seed: int, out: Path) -> None:
    torch.set_num_threads(1)
    stage = Stage("train")
    speakers = stage.speakers
    speakers.sentences = relabelled(speakers.sentences, seed)

    examples = cached(f"scenes-{scenes}-{seed}", lambda: make_examples(stage, scenes, seed))
    layers = cue_network.train(examples, steps, units, depth, seed).export()
    unjudged = design.learned(layers | NO_JUDGE)
    layers |= judge.train_learned(
        judge.collect(fresh_scenes(stage, scenes // 10, seed), unjudged), seed
    )
    np.savez_compressed(out / design.weights_path("learned").name, allow_pickle=False, **layers)

    # Howitt trained on clean read sentences.
    candidates = judge.collect(speakers.sentences["librispeech-unlabelled"], BAND_ONLY)
    layers = judge.anneal(judge.backpropagate_paper(candidates, seed), candidates, seed)
    np.savez_compressed(out / design.weights_path("paper").name, allow_pickle=False, **layers)


if __name__ == "__main__":
    main()
