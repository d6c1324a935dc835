"""The cue network: a small causal LSTM that marks one frame in each vowel."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from models.landmarks.targets import FRAMES, PHONES, Examples
from rtfront._kernels.stream import FEATURE_COUNT, TILE_SIZE

BATCH, CHUNK = 32, 200
# Aligned labels follow the dictionary, so some of their vowels were never spoken. This is the
# likelihood that is granted to leaving a vowel unmarked.
UNSPOKEN = 0.02

State = tuple[Tensor, Tensor]


class CueNetwork(nn.Module):
    """The kernel runs the same layers, without `phones`, which only helps it learn."""

    def __init__(self, units: int, depth: int) -> None:
        super().__init__()
        self.first = nn.Linear(2 * FEATURE_COUNT, TILE_SIZE)
        self.lstm = nn.LSTM(TILE_SIZE, units, depth)
        self.last = nn.Linear(units, TILE_SIZE)
        self.heads = nn.Linear(TILE_SIZE, 2)
        self.phones = nn.Linear(units, len(PHONES))
        self.heads.bias.data[0] = -3

    def forward(self, heard: Tensor, state: State | None) -> tuple[Tensor, Tensor, State]:
        """`heard` is (frames, scenes, the features of the frame before and of this one)."""
        with torch.autocast("cpu", torch.bfloat16):
            memory, (hidden, cell) = self.lstm(self.first(heard).relu(), state)
            last, phones = self.last(memory).relu(), self.phones(memory)
        return self.heads(last.float()), phones.float(), (hidden.detach(), cell.detach())

    def export(self) -> dict[str, np.ndarray]:
        layers = {
            name: torch.column_stack([layer.weight, layer.bias])
            for name, layer in (("first", self.first), ("last", self.last), ("heads", self.heads))
        }
        for k, (inward, recurrent, bias, other_bias) in enumerate(self.lstm.all_weights):
            layers[f"lstm{k}"] = torch.column_stack([inward, recurrent, bias + other_bias])
        # The kernel keeps bfloat16, which is also what training multiplied by.
        return {name: w.detach().bfloat16().float().numpy() for name, w in layers.items()}


def one_mark_loss(logits: Tensor, vowel: Tensor, merit: Tensor) -> Tensor:
    """The negative log-likelihood of exactly one mark in each vowel and none elsewhere.

    Frames are marked independently. The chance of a mark at t and no other is e^logit[t] times
    the chance of none at all, so the sum over a vowel's frames is short. Unlike a target curve,
    this leaves the network free to mark the frame that it is surest of, and makes it mark once.
    """
    cut = (vowel > 0) & ((vowel == vowel[0]) | (vowel == vowel[-1]))  # by the chunk's ends
    none = (functional.softplus(logits) * ~cut).sum()
    vowel = vowel * ~cut
    totals = torch.zeros(256, vowel.shape[1])
    odds = totals.scatter_add(0, vowel, merit * logits.clamp(max=20).exp())[1:]
    present = totals.scatter_add(0, vowel, torch.ones_like(merit))[1:] > 0
    return (none - (odds[present] + UNSPOKEN).log().sum()) / logits.numel()


def train(examples: Examples, steps: int, units: int, depth: int, seed: int) -> CueNetwork:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    rng, network = np.random.default_rng(seed), CueNetwork(units, depth)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, betas=(0.9, 0.98))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 6e-3, total_steps=steps, pct_start=0.05, cycle_momentum=False
    )
    state: State | None = None
    progress, running = trange(steps, desc="cue network", mininterval=10), np.zeros(3)
    for step in progress:
        at = step * CHUNK % FRAMES
        if at == 0:
            rows = rng.choice(len(examples.features), BATCH, replace=False)
            features, phone, in_vowel, vowel, merit = (
                torch.from_numpy(array[rows]).transpose(0, 1) for array in vars(examples).values()
            )
            features = features.bfloat16()
            heard = torch.cat([functional.pad(features, (0, 0, 0, 0, 1, -1)), features], 2)
            # Some scenes begin with the memory of another, as if the stream had run for long.
            kept = torch.rand(BATCH, 1) < 0.3
            state = state and (state[0] * kept, state[1] * kept)
        span = slice(at, at + CHUNK)
        logits, phones, state = network(heard[span], state)
        losses = torch.stack(
            [
                one_mark_loss(logits[..., 0], vowel[span].long(), merit[span].float()),
                functional.binary_cross_entropy_with_logits(logits[..., 1], in_vowel[span].float()),
                functional.cross_entropy(
                    phones.flatten(0, 1), phone[span].flatten().long(), ignore_index=-1
                ),
            ]
        )
        optimizer.zero_grad()
        (losses @ torch.tensor([10, 1, 0.4])).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        running += (losses.detach().numpy() - running) / min(step + 1, 300)
        progress.set_postfix_str("mark {:.4f} vowel {:.3f} phone {:.3f}".format(*running), False)
    return network
