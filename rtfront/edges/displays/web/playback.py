"""Holds a recording back for the page, since it could be over before anyone has opened that."""

import threading
from collections.abc import Callable, Iterator

from rtfront.edges.audio.source import Item, Kind, Source

_PATIENCE = 10  # s. Other subscribers want the recording too.


class Playback:
    """A source that starts once `watched` is set, or when nobody has come in time.

    With `again`, which opens the recording anew, it waits for as long as it takes, and then
    repeats until it is closed.
    """

    kind: Kind = "file"

    def __init__(
        self, recording: Source, watched: threading.Event, again: Callable[[], Source] | None
    ) -> None:
        self.name, self.sample_rate = recording.name, recording.sample_rate
        self._recording, self._watched, self._again = recording, watched, again
        self._closed = False

    def __iter__(self) -> Iterator[Item]:
        self._watched.wait(None if self._again else _PATIENCE)
        while not self._closed:
            yield from self._recording
            if not self._again:
                return
            self._recording = self._again()
        self._recording.close()

    def close(self) -> None:
        self._closed = True
        self._recording.close()
