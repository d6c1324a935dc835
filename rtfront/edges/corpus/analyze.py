"""The landmarks of a whole recording."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, Unpack, overload

from numpy.typing import ArrayLike

from rtfront.analysis.events import Consonant, Event, Landmark, TrackPoint, VowelEnd
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.sound import naming, open_sound, speech_blocks
from rtfront.errors import InputError

Source = str | os.PathLike[str] | ArrayLike


@overload
def analyze(
    source: Source,
    sample_rate: int | None = None,
    *,
    consonants: Literal[False] = False,
    whole_vowels: Literal[False] = False,
    **settings: Unpack[Settings],
) -> list[Landmark]: ...
@overload
def analyze(
    source: Source,
    sample_rate: int | None = None,
    *,
    consonants: bool = False,
    whole_vowels: bool = False,
    **settings: Unpack[Settings],
) -> list[Landmark | Consonant | VowelEnd]: ...
def analyze(
    source: Source,
    sample_rate: int | None = None,
    *,
    consonants: bool = False,
    whole_vowels: bool = False,
    **settings: Unpack[Settings],
) -> list:
    """The landmarks of a sound file, or of samples at `sample_rate`: those that streaming gives.

    Args:
        consonants: adds each `Consonant`.
        whole_vowels: adds each vowel's `VowelEnd`, with its duration and its middle.
        settings: the keywords of `FrontEnd`.
    """
    if isinstance(source, str | os.PathLike):
        with open_sound(source) as sound:
            if sample_rate not in (None, sound.samplerate):
                raise InputError(
                    f"{source} is at {sound.samplerate} Hz, not {sample_rate}. "
                    "Leave sample_rate out for a file."
                )
            with naming(sound.path):
                front_end = FrontEnd(sound.samplerate, **settings)
                blocks = speech_blocks(sound, settings.get("channel"))
                return list(
                    chain.from_iterable(stream(front_end, blocks, consonants, whole_vowels))
                )
    if sample_rate is None:
        raise InputError("Samples need their rate. Call analyze(samples, sample_rate).")
    front_end = FrontEnd(sample_rate, **settings)
    return list(chain.from_iterable(stream(front_end, [source], consonants, whole_vowels)))


def stream(
    front_end: FrontEnd, blocks: Iterable[ArrayLike], consonants: bool, whole_vowels: bool
) -> Iterator[list[Event]]:
    """The landmarks and the vowels' ends, a block's worth at a time."""

    def without_tracks(events: list[Event]) -> list[Event]:
        return [e for e in events if not isinstance(e, TrackPoint)] if whole_vowels else events

    for block in blocks:
        yield without_tracks(
            front_end.push_events(block, tracks=whole_vowels, consonants=consonants)
        )
    yield without_tracks(front_end.flush_events(tracks=whole_vowels, consonants=consonants))
