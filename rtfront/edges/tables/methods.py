"""The sentences of a record's methods paragraph."""

from collections.abc import Sequence

from rtfront.edges.tables.formats import Row
from rtfront.version import VERSION

_NORMALIZED = {
    "lobanov": "F1 to F3 were normalized as z-scores within each speaker (Lobanov's method).",
    "nearey": "F1 to F3 were divided by the speaker's geometric mean of all three "
    "(Nearey's method).",
    "bark": "F1 to F3 were converted to Bark by Traunmüller's formula.",
}


def measuring(summaries: list[Row], points: Sequence[float], dct: int, adapted: bool) -> str:
    """Without `points`, the vowels were measured at those of a point tier."""
    at = "its marked point"
    if points:
        *some, last = (f"{point:g}%" for point in points)
        at = f"{', '.join(some)}{' and ' * bool(some)}{last} of its labelled interval"
    text = (
        f"Formants were measured automatically in {counted(summaries)}, with {_program(adapted)} "
        f"Each vowel was measured at {at}, on 30 to 40 ms of sound."
    )
    if dct:
        text += (
            f" F1 to F3 were also tracked every 10 ms or less, and each track was summarized by "
            f"the first {_count(dct, 'coefficient')} of its discrete cosine transform."
        )
    return text


def measuring_consonants(summaries: list[Row]) -> str:
    return (
        f"{counted(summaries, 'consonant')} were measured automatically with rtfront {VERSION}. "
        "The release and the voicing of stops and affricates were timed in steps of 1 ms. Spectral "
        "moments are those of the power spectrum through a Hamming window, over all of a "
        "fricative, over an affricate from its release, and over the 20 ms around a stop's release."
    )


def aligning(summaries: list[Row]) -> str:
    """A sentence and a space, or nothing if all the recordings came with their phones."""
    if not (aligned := sum(summary["guessed"] is not None for summary in summaries)):
        return ""
    return (
        f"The phones of {_count(aligned, 'file')} were aligned automatically from transcripts "
        f"with rtfront {VERSION}. "
    )


def analyzing(summaries: list[Row], adapted: bool) -> str:
    vowels = _count(sum(summary["vowels"] for summary in summaries), "vowel")
    return (
        f"{vowels} were found automatically, without a transcript, in "
        f"{_count(len(summaries), 'file')}, and measured at their landmarks with "
        f"{_program(adapted)}"
    )


def normalizing(methods: Sequence[str]) -> str:
    return " ".join(_NORMALIZED[method] for method in methods)


def counted(summaries: list[Row], kind: str = "vowel") -> str:
    """Such as "12 vowels of 2 speakers in 3 files", from the summaries of `measure`."""
    phones = _count(sum(summary[f"{kind}s"] for summary in summaries), kind)
    speakers = _count(len({name for s in summaries for name in s["speakers"]}), "speaker")
    return f"{phones} of {speakers} in {_count(len(summaries), 'file')}"


def _program(adapted: bool) -> str:
    model = "a model adapted to corrected measurements" if adapted else "its standard model"
    return (
        f"rtfront {VERSION} and {model}. This is a neural network that estimates F1 to "
        "F4 from spectral features and the poles of several LPC analyses, and has no formant "
        "ceiling or other setting for each speaker."
    )


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
