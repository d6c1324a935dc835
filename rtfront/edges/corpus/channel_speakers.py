"""Finds the speakers of a recording that has one on each channel, and keeps their events apart."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rtfront.analysis.events import Event, Landmark, SpeechEnd, SpeechStart
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.statistics.turns import FEWEST, Levels, Turns
from rtfront.edges.audio.sound import open_speech


class ChannelSpeaker(NamedTuple):
    channel: int
    turns: Turns
    stretches: list[SpeechEnd]  # on their channel, whoever speaks

    def own(self, batches: Iterable[list[Event]]) -> Iterator[list[Event]]:
        """Of the channel's events, those that are not another speaker's."""
        speech = deque(self._speech())
        for events in batches:
            kept: list[Event] = [
                event
                for event in events
                if not isinstance(event, SpeechStart | SpeechEnd) and self.turns.owns(_time(event))
            ]
            while speech and kept and _time(speech[0]) <= _time(kept[-1]):
                kept.insert(-1, speech.popleft())
            yield kept
        yield list(speech)

    def _speech(self) -> Iterator[Event]:
        for whole in self.stretches:
            for start, end in self.turns.own_parts((whole.time - whole.duration, whole.time)):
                # Whose speech it is takes all of the stretch to tell.
                yield SpeechStart(round(start, 6), whole.decided_at)
                yield SpeechEnd(round(end, 6), whole.decided_at, round(end - start, 6))


def channel_speakers(path: Path, levels: Levels, vowels: list[float]) -> list[ChannelSpeaker]:
    """Empty unless there are several. `levels` and `vowels` are from a first hearing of it all."""
    if not (levels.swing(vowels) and path.is_file()):  # a pipe can't be heard again
        return []
    from rtfront.analysis.sound.channels import microphones, own_vowels
    from rtfront.analysis.sound.hearing import hear

    with open_speech(path, None) as (blocks, rate):
        hearing = hear(blocks, rate)
    heard: dict[int, list[float]] = {channel: [] for channel in microphones(hearing)}
    if len(heard) == 1:
        return []
    stretches: dict[int, list[SpeechEnd]] = {channel: [] for channel in heard}

    def note(channel: int, events: list[Event]) -> None:
        heard[channel] += (event.time for event in events if isinstance(event, Landmark))
        stretches[channel] += (event for event in events if isinstance(event, SpeechEnd))

    with open_speech(path, None) as (blocks, rate):
        front_ends = {channel: FrontEnd(rate, channel=channel) for channel in heard}
        for block in blocks:
            for channel, front_end in front_ends.items():
                note(channel, front_end.push_events(block, tracks=False, speech=True))
        for channel, front_end in front_ends.items():
            note(channel, front_end.flush_events(tracks=False, speech=True))
    times = {channel: np.array(found) for channel, found in heard.items()}
    speakers = [
        ChannelSpeaker(channel, Turns(times[channel], own), stretches[channel])
        for channel, own in own_vowels(hearing, times).items()
        if own.sum() >= FEWEST
    ]
    return speakers if len(speakers) > 1 else []


def _time(event: Event) -> float:
    """That by which an event is someone's. A vowel's end goes with its landmark."""
    times = (getattr(event, name, None) for name in ("landmark_time", "time", "start"))
    return next(time for time in times if time is not None)
