"""Holds a recording back for the page, since it could be over before anyone has opened that."""

from collections.abc import Callable, Iterator

from rtfront.edges.audio.source import Item, Kind, Source

_PATIENCE = 10  # s. Other subscribers want the recording too.


class Playback:
    """A source that starts once `await_viewer` returns, which is told how long to wait.

    With `again`, which opens the recording anew, it waits for as long as it takes, and then
    repeats until it is closed.
    """

    kind: Kind = "file"
    can_wait = is_recording = True

    def __init__(
        self,
        recording: Source,
        await_viewer: Callable[[float | None], None],
        again: Callable[[], Source] | None,
    ) -> None:
        self.name, self.sample_rate = recording.name, recording.sample_rate
        self._recording, self._await_viewer, self._again = recording, await_viewer, again
        self._closed = False

    def __iter__(self) -> Iterator[Item]:
        self._await_viewer(None if self._again else _PATIENCE)
        while not self._closed:
            yield from self._recording
            if not self._again:
                return
            self._recording = self._again()
        self._recording.close()

    def close(self) -> None:
        self._closed = True
        self._recording.close()
