"""The network that `FeatureDetector` runs, in the form that can be trained."""

import torch
from torch import nn

from models.laff.streams import VOICE
from rtfront.analysis.laff.cues import CUES
from rtfront.analysis.laff.detector import RETENTION
from rtfront.analysis.laff.features import NAMES, VOWELS

HIDDEN = 96


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hear = nn.Linear(2 * len(CUES), HIDDEN)
        self.voice = nn.Linear(HIDDEN, len(VOICE))
        self.same = nn.Linear(len(VOICE), 1)
        self.judge = nn.Linear(HIDDEN + len(VOICE) + 1, HIDDEN)
        self.verdict = nn.Linear(HIDDEN, len(NAMES) + len(VOWELS))
        nn.init.constant_(self.same.weight, -1)
        nn.init.constant_(self.same.bias, 4)

    def forward(self, inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Each vowel's logits in its stream and heard alone, and the voice remembered then."""
        heard = self.hear(inputs).relu()
        voices = self.voice(heard)
        voice, evidence = torch.zeros_like(voices[:, 0]), torch.zeros(len(inputs), 1)
        memories = []
        for new in voices.unbind(1):
            surprise = new - voice
            evidence = 1 + RETENTION * self.same(surprise.abs()).sigmoid() * evidence
            voice = voice + surprise / evidence
            memories.append(torch.cat([voice, evidence.log()], -1))
        in_stream, alone = torch.stack(memories, 1), nn.functional.pad(voices, (0, 1))
        return self._logits(heard, in_stream), self._logits(heard, alone), in_stream[..., :-1]

    def _logits(self, heard: torch.Tensor, memory: torch.Tensor) -> torch.Tensor:
        return self.verdict(self.judge(torch.cat([heard, memory], -1)).relu())
