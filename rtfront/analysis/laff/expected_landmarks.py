"""The landmarks that a word's phones imply, each described by its traits."""

from collections.abc import Sequence
from functools import lru_cache

from rtfront.analysis.phones.pronunciation import ConsonantSound, Sound
from rtfront.analysis.phones.vowel_chart import CHART, VowelSound

Expected = tuple[str, ...]

_KINDS = {
    "stop": ("Sc", "Sr"),
    "fricative": ("Fc", "Fr"),
    "nasal": ("Nc", "Nr"),
    "glide": ("G",),
    # No landmark belongs to [h] or [ʔ], but a fricative's or a stop's may stand for it.
    "glottal": ("H",),
}


def expected_landmarks(phones: Sequence[Sound]) -> list[Expected]:
    around = ["pause", *map(_as_neighbour, phones), "pause"]
    return [
        landmark
        for before, phone, after in zip(around, phones, around[2:], strict=False)
        for landmark in _landmarks(phone, before, after)
    ]


def _as_neighbour(phone: Sound) -> str:
    if isinstance(phone, VowelSound):
        return "vowel front" if CHART[phone.letter][1] < 2 else "vowel back"
    return f"{phone.manner} {phone.place}"


@lru_cache(maxsize=1 << 15)
def _landmarks(phone: Sound, before: str, after: str) -> tuple[Expected, ...]:
    """Neighbours colour a landmark, and make it more or less likely to be missed."""
    preceding = [f"after {before.split()[0]}", f"after {before.split()[-1]}"]
    following = [f"before {after.split()[0]}", f"before {after.split()[-1]}"]
    if isinstance(phone, ConsonantSound):
        voicing = "voiced" if phone.voiced else "voiceless"
        own = [phone.place, voicing, f"{voicing} {phone.place}"]
        own += [f"{trait} {side[0]}" for trait in own[:2] for side in (preceding, following)]
        kinds = _KINDS[phone.manner]
        return tuple(_traits(kind, own + preceding + following) for kind in kinds)
    vowel = _traits("V", phone.traits() + preceding + following)
    if phone.offglide is None:
        return (vowel,)
    # The end of a diphthong may get a vowel's or a glide's landmark of its own.
    return vowel, _traits("offglide", [phone.direction, following[0]])


def _traits(kind: str, traits: list[str]) -> Expected:
    return (kind, *(f"{kind} {trait}" for trait in dict.fromkeys(traits)))
