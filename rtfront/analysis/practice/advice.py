"""What to change, to turn one sound into another. These are rules of thumb."""

from collections.abc import Iterator, Sequence

from rtfront.analysis.laff.features import features_of
from rtfront.analysis.phones.table import BY_IPA, PAUSE, Segment, nearest
from rtfront.analysis.phones.vowel_chart import VowelSound, ipa_vowel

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
_PLACES = {
    "labial": "close your lips",
    "dental": "put your tongue tip between your teeth",
    "alveolar": "put your tongue tip just behind your upper teeth",
    "postalveolar": "draw your tongue back a little and push out your lips",
    "palatal": "raise the middle of your tongue",
    "dorsal": "raise the back of your tongue",
    "rhotic": "bunch or curl your tongue without touching",
    "lateral": "hold your tongue tip behind your upper teeth",
    "glottal": "just breathe out",
}
# For phones that are made otherwise than the rest of their place.
_OWN_PLACES = {
    **dict.fromkeys("fvʋ", "rest your upper teeth on your lower lip"),
    "w": "round your lips, away from your teeth",
    "r": "tap your tongue tip behind your upper teeth",
    "ʁ": "make it far back, as in gargling",
}
_MANNERS = {
    "stop": "stop the air completely",
    "affricate": "stop the air first, then let it hiss",
    "fricative": "keep the air hissing",
    "nasal": "let the sound through your nose",
    "glide": "let the air flow freely",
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


def phone_cures(heard: str, wanted: str) -> list[str]:
    """For any two phones, in IPA. `heard` is empty if nothing was."""
    has, needs = (BY_IPA.get(nearest(ipa) or PAUSE, BY_IPA[PAUSE]) for ipa in (heard, wanted))
    if has.manner == needs.manner == "vowel":
        return list(dict.fromkeys(vowel_cures(ipa_vowel(has.ipa), ipa_vowel(needs.ipa))))
    if needs.manner == "vowel":
        return ["give the vowel its full length"]
    cures = []
    if (place := _place(needs)) != _place(has):
        cures.append(place)
    if has.manner != needs.manner and needs.manner in _MANNERS:
        cures.append(_MANNERS[needs.manner])
    if (voiced := needs.features.get("voiced")) == (not has.features.get("voiced", True)):
        cures.append("let your voice sound" if voiced else "turn your voice off")
    return cures


def _place(phone: Segment) -> str:
    return _OWN_PLACES.get(phone.ipa) or _PLACES.get(phone.place or "", "")


def sentence(parts: Sequence[str]) -> str:
    text = ", ".join(parts)
    return text and f"{text[0].upper()}{text[1:]}."
