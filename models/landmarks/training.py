"""Trains a network on scenes, of which each round makes some and drops the oldest."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from models.cache import stage
from models.landmarks.losses import Losses, as_batch
from models.landmarks.network import Network
from models.landmarks.phone_network import PhoneNetwork, phone_loss
from models.landmarks.scenes import FOR_LANDMARKS, FOR_PHONES, Mix, training_stage
from models.landmarks.targets import joined_rows, label, label_phones, make_examples
from models.provenance import Run
from models.training import Learner


class Course(NamedTuple):
    network: type[Network | PhoneNetwork]
    mix: Mix
    label: Callable[..., np.ndarray]
    loss: Callable[[np.ndarray], Callable[..., Tensor]]  # made for a round's examples
    rounds: int
    # In each round.
    hours: float
    steps: int
    scenes: int  # side by side in a step


COURSES = {
    "landmarks": Course(Network, FOR_LANDMARKS, label, Losses, 10, 9, 5200, 32),
    "phones": Course(PhoneNetwork, FOR_PHONES, label_phones, lambda _: phone_loss, 10, 6, 2200, 48),
}
_ROUNDS_KEPT = 4


@stage
def examples(course: str, run: Run, number: int) -> np.ndarray:
    plan = COURSES[course]
    seed = [run.seed, number, *course.encode()]
    return make_examples(training_stage(), plan.mix, plan.label, run.scale * plan.hours, seed)


@stage
def trained(course: str, run: Run, rounds: int) -> Learner:
    """After so many rounds of one schedule."""
    plan = COURSES[course]
    torch.manual_seed(run.seed)
    learner = trained(course, run, rounds - 1) if rounds > 1 else _beginner(plan, run)
    numbers = range(max(rounds - _ROUNDS_KEPT, 0), rounds)
    heard = joined_rows([examples(course, run, number) for number in numbers])
    network, losses, rng = (
        learner.network,
        plan.loss(heard),
        np.random.default_rng([run.seed, rounds]),
    )
    assert isinstance(network, plan.network)
    starts = np.flatnonzero(heard["first"][:, 0])
    lanes, memory = (
        [_chunks(starts, len(heard), rng) for _ in range(plan.scenes)],
        network.blank(plan.scenes),
    )

    def loss() -> Tensor:
        batch = as_batch(joined_rows([heard[next(lane)][None] for lane in lanes]))
        # Some scenes begin with the memory of another, as if the stream had run for long.
        kept = (~batch["first"][0] | torch.from_numpy(rng.random(plan.scenes) < 0.2))[:, None]
        logits, memory[:] = network(batch["inputs"], [m.clamp(-100, 100) * kept for m in memory])
        return losses(logits, batch)

    learner.learn(loss, until=rounds / plan.rounds)
    return learner


def finished(course: str, run: Run) -> Network | PhoneNetwork:
    return cast("Network | PhoneNetwork", trained(course, run, COURSES[course].rounds).network)


def _beginner(plan: Course, run: Run) -> Learner:
    network = plan.network()
    named = network.named_parameters()
    hidden = [p for name, p in named if p.ndim == 2 and not ("heads" in name or "phone" in name)]
    return Learner(network, hidden, max(int(run.scale * plan.steps), 1) * plan.rounds)


def _chunks(starts: np.ndarray, count: int, rng: np.random.Generator) -> Iterator[int]:
    """Whole scenes, one after another."""
    stops = np.r_[starts[1:], count]
    while True:
        scene = rng.integers(len(starts))
        yield from range(starts[scene], stops[scene])
