"""The landmarks of a whole recording."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, Unpack, overload

from numpy.typing import ArrayLike

from rtfront.analysis.events import Event, Landmark, TrackPoint
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.kinds import Kinds, Options, split_options
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.sound import PathOrSamples, open_speech


@overload
def analyze(
    source: PathOrSamples,
    sample_rate: int | None = None,
    *,
    whole_vowels: Literal[False] = False,
    **settings: Unpack[Settings],
) -> list[Landmark]: ...
@overload
def analyze(
    source: PathOrSamples,
    sample_rate: int | None = None,
    *,
    whole_vowels: bool = False,
    **options: Unpack[Options],
) -> list[Event]: ...
def analyze(
    source: PathOrSamples,
    sample_rate: int | None = None,
    *,
    whole_vowels: bool = False,
    **options: Unpack[Options],
) -> list:
    """The landmarks of a sound file, or of samples at `sample_rate`: those that streaming gives.

    Args:
        whole_vowels: adds each vowel's `VowelEnd`, with its duration and its middle.
        options: the settings of `FrontEnd`, and the keywords of its `push_events`, such as
            `consonants=True`, which are all off by default.
    """
    kinds, settings = split_options(options)
    with open_speech(source, sample_rate) as (blocks, rate):
        batches = stream(FrontEnd(rate, **settings), blocks, kinds, whole_vowels)
        return list(chain.from_iterable(batches))


def stream(
    front_end: FrontEnd, blocks: Iterable[ArrayLike], kinds: Kinds, whole_vowels: bool
) -> Iterator[list[Event]]:
    """The events, a block's worth at a time. A whole vowel is a track's end without its points."""
    ends_only = whole_vowels and "tracks" not in kinds
    kinds = front_end.to_give(kinds | {"tracks"} if whole_vowels else kinds)

    def wanted(events: list[Event]) -> list[Event]:
        return [e for e in events if not isinstance(e, TrackPoint)] if ends_only else events

    for block in blocks:
        yield wanted(front_end.push_kinds(block, kinds))
    yield wanted(front_end.flush_kinds(kinds))
