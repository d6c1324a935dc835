"""The landmarks of a whole recording."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, Unpack, overload

from numpy.typing import ArrayLike

from rtfront.analysis.events import Consonant, Event, Landmark, TrackPoint, VowelEnd
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.sound import PathOrSamples, open_speech


@overload
def analyze(
    source: PathOrSamples,
    sample_rate: int | None = None,
    *,
    consonants: Literal[False] = False,
    whole_vowels: Literal[False] = False,
    **settings: Unpack[Settings],
) -> list[Landmark]: ...
@overload
def analyze(
    source: PathOrSamples,
    sample_rate: int | None = None,
    *,
    consonants: bool = False,
    whole_vowels: bool = False,
    **settings: Unpack[Settings],
) -> list[Landmark | Consonant | VowelEnd]: ...
def analyze(
    source: PathOrSamples,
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
    with open_speech(source, sample_rate, settings.get("channel")) as (blocks, rate):
        batches = stream(FrontEnd(rate, **settings), blocks, consonants, whole_vowels)
        return list(chain.from_iterable(batches))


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
