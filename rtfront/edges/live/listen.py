"""From the microphone to landmarks, with no socket."""

import logging
from collections.abc import Generator
from contextlib import closing
from typing import Unpack, overload

from rtfront.analysis.events import Event, Landmark
from rtfront.analysis.kinds import Options, split_options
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
    device: int | str | None = None, **options: Unpack[Options]
) -> Generator[Event, None, None]: ...
def listen(
    device: int | str | None = None, **options: Unpack[Options]
) -> Generator[Event, None, None]:
    """Yields a `Landmark` for each vowel that the microphone hears, until the loop is left.

    `device` is a number or part of a name. `options` are the settings of `FrontEnd`, and the
    keywords of its `push_events`, such as `consonants=True`, which are all off by default.

    Recording goes on while the loop's body runs, which may take up to 8 s. Lost audio, and a
    microphone that is gone, muted or clipping, are warnings on the `rtfront` logger.
    """
    kinds, settings = split_options(options)
    channel = settings.get("channel")
    with closing(Microphone(device, channel=channel)) as microphone:
        pipeline = Pipeline(microphone.sample_rate, kinds, **settings)
        health = Health(microphone, channel)
        for item in microphone:
            events = pipeline.feed(item)
            if (status := health.watch(item, events)) and status.notice:
                logging.getLogger("rtfront").warning(status.notice)
            yield from events
