"""The start and the end of each stretch of speech."""

from rtfront._kernels.speech import SpeechFollower
from rtfront._kernels.stream import FRAME_SAMPLES
from rtfront.analysis.events import Event, SpeechEnd, SpeechStart
from rtfront.analysis.statistics.pace import SHORTEST_PAUSE
from rtfront.analysis.stream.part import Part, Setup

# Waiting for a sure frame halves the starts in noise, and costs no more than waiting for three.
_LIKELY, _SURE = 0.5, 0.9
# Frames. With the network's delay, a start is then decided within 100 ms of its time.
_LEAD = 5


class Speech(Part):
    def __init__(self, setup: Setup) -> None:
        stream = self._stream = setup.stream
        self._follower = SpeechFollower(
            stream.frames,
            max(stream.first_frame, stream.frame_count),
            likely=_LIKELY,
            sure=_SURE,
            lead=_LEAD,
            pause=round(100 * SHORTEST_PAUSE),
        )
        self._start = 0.0

    def advance(self) -> list[Event]:
        stream = self._stream
        changes = self._follower.advance(min(stream.frame_count, stream.stop_frame))
        return [self._event(*change) for change in changes] if changes else []

    def finish(self) -> list[Event]:
        if not self._follower.speaking:
            return []
        return [self._event(False, self._follower.stop, self._stream.frame_count)]

    def _event(self, starts: bool, frame: int, settled: int) -> Event:
        stream = self._stream
        time = stream.time(min(max(stream.centre(frame) - FRAME_SAMPLES // 2, 0), stream.length))
        if starts:
            self._start = time
            return SpeechStart(time=time, decided_at=stream.heard(settled))
        duration = round(time - self._start, 6)
        return SpeechEnd(time=time, decided_at=stream.heard(settled), duration=duration)
