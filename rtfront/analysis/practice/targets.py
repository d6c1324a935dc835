"""What a speaker aims for, and the zone around it that counts."""

from dataclasses import dataclass
from typing import TypeAlias

from rtfront.analysis.statistics.bark import bark, from_bark
from rtfront.errors import InputError

# The ring's half-axes in Bark, along F1 and F2. It holds 95% of the words of Hillenbrand's training
# talkers: see benchmarks/practice.py.
RING = (1.2, 1.6)
# For a target in the speaker's own voice, or with no symbol to keep its neighbours out.
TIGHT_RING = (0.7, 0.95)
F3_BARK = 1.0
PITCH_SEMITONES = 2
# The Hz that can be aimed for.
PITCHES, _FORMANTS = (50, 1000), (20, 8000)

# The lowest and highest Hz that count.
Band: TypeAlias = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Target:
    """A vowel of one's own to aim for, in Hz."""

    name: str
    f1: float
    f2: float
    f3: float | None = None
    # The vowel that it must be heard as. Without one, the formants alone decide.
    ipa: str | None = None
    # Whether its ring is the small one, which suits a target in the speaker's own voice.
    tight: bool = False

    def __post_init__(self) -> None:
        low, high = _FORMANTS
        if not all(low <= hertz <= high for hertz in (self.f1, self.f2, self.f3 or low)):
            raise InputError(f"the formants of {self.name!r} must be from {low} to {high} Hz")

    def offset(self, f1: float, f2: float) -> tuple[float, float]:
        """How much higher these formants are, in Bark."""
        return bark(f1) - bark(self.f1), bark(f2) - bark(self.f2)

    def in_rings(self, f1: float, f2: float) -> tuple[float, float]:
        """The same, in half-axes of the ring."""
        (along_f1, along_f2), ring = self.offset(f1, f2), TIGHT_RING if self.tight else RING
        return along_f1 / ring[0], along_f2 / ring[1]

    def f3_band(self, rhotic: bool) -> Band | None:
        """An /r/ can't have too low an F3. Any other symbol vouches for F3 by itself."""
        if not self.f3 or (self.ipa and not rhotic):
            return None
        low, high = (max(from_bark(bark(self.f3) + step), 0) for step in (-F3_BARK, F3_BARK))
        return 0 if rhotic else low, high


@dataclass(frozen=True, slots=True)
class Goal:
    """All that a vowel is held against. Each part that is there must be met."""

    target: Target | None
    f3_band: Band | None
    f0_band: Band | None


def pitch_band(f0: float) -> Band:
    step = 2 ** (PITCH_SEMITONES / 12)
    return f0 / step, f0 * step
