"""What to change, to turn one vowel into another. These are rules of thumb."""

from collections.abc import Iterator, Sequence

from rtfront.analysis.laff.features import features_of
from rtfront.analysis.phones.vowel_chart import VowelSound

OPEN, CLOSE = "lower your jaw", "raise your jaw"
BACK, FORWARD = "move your tongue back", "move your tongue forward"
RAISE_F3, LOWER_F3 = "flatten your tongue to raise F3", "bunch or curl your tongue to lower F3"
# How to make a feature − and +, the most telling first.
_CURES = {
    "rhotic": (RAISE_F3, LOWER_F3),
    "nasal": ("keep the sound out of your nose", "let the sound through your nose"),
    "round": ("unround your lips", "round your lips"),
    "tense": ("relax it and keep it short", "make it tenser and longer"),
    "low": (CLOSE, OPEN),
    "high": (OPEN, CLOSE),
    "back": (FORWARD, BACK),
}
_GLIDES = {
    "steady": "hold your tongue still",
    "front": "glide toward i",
    "back": "glide toward u",
    "open": "open your mouth as it ends",
}
# What a chart of F1 and F2 shows nothing of.
UNCHARTED = {*_CURES["rhotic"], *_CURES["nasal"], *_CURES["round"]}
MOST_MOVES = 2


def vowel_cures(heard: VowelSound, wanted: VowelSound) -> Iterator[str]:
    has, needs = features_of(heard), features_of(wanted)
    for name, cures in _CURES.items():
        if name in has and name in needs and has[name] != needs[name]:
            yield cures[needs[name]]
            if name == "rhotic":  # the rest would distract from it
                return
        if name == "tense" and heard.direction != wanted.direction:
            yield _GLIDES[wanted.direction]
    if heard.long != wanted.long:
        yield "hold it longer" if wanted.long else "keep it short"


def sentence(parts: Sequence[str]) -> str:
    text = ", ".join(parts)
    return text and f"{text[0].upper()}{text[1:]}."
