"""The network that `FeatureDetector` runs, in the form that can be trained."""

import torch
from torch import nn

from rtfront.analysis.laff.cues import CUES
from rtfront.analysis.laff.detector import RETENTION, VOICE_SIZE
from rtfront.analysis.laff.features import NAMES, WHOLE_NAMES
from rtfront.analysis.phones.vowel_chart import DIRECTIONS

HIDDEN = 128
# What it remembers beyond the voice's size is its own choice.
MEMORY = 16


class Network(nn.Module):
    def __init__(self, traits: int) -> None:
        super().__init__()
        self.hear = nn.Linear(2 * len(CUES), HIDDEN)
        self.voice = nn.Linear(HIDDEN, MEMORY)
        self.same = nn.Linear(VOICE_SIZE, 1)
        self.combine = nn.Linear(HIDDEN + MEMORY + 1, HIDDEN)
        self.features = nn.Linear(HIDDEN, len(NAMES + WHOLE_NAMES))
        self.direction = nn.Linear(HIDDEN, len(DIRECTIONS))
        self.naming = nn.Linear(HIDDEN, traits)
        nn.init.constant_(self.same.weight, -1)
        nn.init.constant_(self.same.bias, 4)
        # A trait that is seldom heard should count for little.
        nn.init.zeros_(self.naming.weight)
        nn.init.zeros_(self.naming.bias)

    def forward(
        self, inputs: torch.Tensor, kept: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Each vowel's last hidden layer, and the voice remembered then.

        `kept` is 0 for a stream whose every vowel goes to a new detector, and 1 for the rest.
        """
        heard = self.hear(inputs).relu()
        voices = self.voice(heard)
        voice, evidence = torch.zeros_like(voices[:, 0]), torch.zeros(len(inputs), 1)
        retention, remembered, weights = RETENTION * kept[:, None], [], []
        for new in voices.unbind(1):
            surprise = new - voice
            evidence = (
                1 + retention * self.same(surprise[:, :VOICE_SIZE].abs()).sigmoid() * evidence
            )
            voice = voice + surprise / evidence
            remembered.append(voice)
            weights.append(evidence)
        voices = torch.stack(remembered, 1)
        context = torch.cat([heard, voices, torch.stack(weights, 1).log()], -1)
        return self.combine(context).relu(), voices

    def hidden(self) -> list[torch.Tensor]:
        return [self.hear.weight, self.combine.weight]
