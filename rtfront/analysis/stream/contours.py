"""The one tracker: level, F0 and formants of every frame, for frames, vowel tracks and `track`."""

import math

from rtfront._kernels.contours import WARM_UP, ContourTracker
from rtfront._kernels.pitch import SAMPLES_AHEAD
from rtfront._kernels.stream import FRAME_LEAD, FRAME_SAMPLES, Fired
from rtfront.analysis.formants import pitch
from rtfront.analysis.formants.model import USABLE_BAND, Question
from rtfront.analysis.stream.part import Part, Setup

# A frame has formants if it is this likely to be in a vowel, a glide or a liquid.
_LEAST_RESONANT = 0.1
# It has an F0 if that is this likely to be right. Hum and engines repeat too, so where nobody
# seems to speak it must be surer.
_LEAST_VOICED, _LEAST_VOICED_ALONE = 0.7, 0.95
# The samples of a measurement, and the frames from one to the next. A frame may need the
# next measurement, whose window must end within SAMPLES_AHEAD of it.
_WINDOW, _SPACING = 640, 3
# cext/frames/smoothing.pxd says what these do.
_DRIFT, _LEAP = 0.02, 0.33


class Contours(Part):
    """Frames `first` to `tracker.count` of a stream. How it was fed changes none of them."""

    def __init__(self, setup: Setup) -> None:
        stream = self._stream = setup.stream
        self._describe = setup.model.describe
        # The frames that the stream must be ahead, for the sound after a frame to have come.
        self.lag = math.ceil((FRAME_LEAD + stream.centre(0) + SAMPLES_AHEAD) / FRAME_SAMPLES) - 1
        self.first = max(stream.first_frame, stream.frame_count - self.lag)
        # Where the sound that frame 0 needs begins.
        self._origin = stream.centre(-1) + SAMPLES_AHEAD
        self.tracker = ContourTracker(
            stream,
            first=self.first,
            weights=pitch.pitch_weights(pitch.SHIPPED),
            feature_weights=pitch.pitch_weights(pitch.OF_FEATURES),
            least_resonant=_LEAST_RESONANT,
            least_voiced=_LEAST_VOICED,
            least_voiced_alone=_LEAST_VOICED_ALONE,
            drift=_DRIFT,
            leap=_LEAP,
            highest=USABLE_BAND * stream.rate,
            window=_WINDOW,
            spacing=_SPACING,
        )

    def ask(self, fired: list[Fired]) -> Question | None:
        stream, tracker = self._stream, self.tracker
        first = tracker.count
        count = min(stream.frame_count - self.lag, stream.stop_frame) - first
        if count <= 0:
            return None
        start = self._origin + first * FRAME_SAMPLES
        if first == self.first:
            tracker.warm_up(stream.sound(start - WARM_UP * FRAME_SAMPLES, start))
        frames, pitches = tracker.listen(stream.sound(start, start + count * FRAME_SAMPLES))
        if not frames:
            return None
        return self._describe(stream.sound_around(frames, _WINDOW), pitches), tracker.follow
