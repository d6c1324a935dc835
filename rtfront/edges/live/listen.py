"""From the microphone to landmarks, with no socket."""

import logging
from collections.abc import Generator
from contextlib import closing
from typing import Unpack, overload

from rtfront.analysis.events import Event, Landmark
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.microphone import Microphone
from rtfront.edges.live.health import Health
from rtfront.edges.live.pipeline import Pipeline


@overload
def listen(
    device: int | str | None = None, **settings: Unpack[Settings]
) -> Generator[Landmark, None, None]: ...
@overload
def listen(
    device: int | str | None = None,
    *,
    tracks: bool = False,
    consonants: bool = False,
    frames: bool = False,
    **settings: Unpack[Settings],
) -> Generator[Event, None, None]: ...
def listen(
    device: int | str | None = None,
    *,
    tracks: bool = False,
    consonants: bool = False,
    frames: bool = False,
    **settings: Unpack[Settings],
) -> Generator[Event, None, None]:
    """Yields a `Landmark` for each vowel that the microphone hears, until the loop is left.

    `device` is a number or part of a name, and `settings` are those of `FrontEnd`. With `tracks`,
    each vowel's `TrackPoint`s and `VowelEnd` come too; with `consonants`, each `Consonant`; and
    with `frames`, a `Frame` every 10 ms.

    Recording goes on while the loop's body runs, which may take up to 8 s. Lost audio, and a
    microphone that is gone, muted or clipping, are warnings on the `rtfront` logger.
    """
    channel = settings.get("channel")
    with closing(Microphone(device, channel=channel)) as microphone:
        pipeline = Pipeline(microphone.sample_rate, **settings)
        pipeline.kinds.update(tracks=tracks, consonants=consonants, frames=frames)
        health = Health(microphone, channel)
        for item in microphone:
            events = pipeline.feed(item)
            if (status := health.watch(item, events)) and status.notice:
                logging.getLogger("rtfront").warning(status.notice)
            yield from events
