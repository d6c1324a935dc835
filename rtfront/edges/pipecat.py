"""A pipecat frame processor. It needs `pip install 'rtfront[pipecat]'`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pipecat.frames.frames import EndFrame, Frame, InputAudioRawFrame, SystemFrame
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor

from rtfront.analysis.events import Landmark
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.laff.features import Features
from rtfront.analysis.resampling import RATE
from rtfront.errors import InputError


@dataclass
class LandmarkFrame(SystemFrame):
    """One vowel. A system frame keeps pace with the audio, and no interruption discards it."""

    landmark: Landmark
    features: Features | None = None
    # That of the audio, if it came as a `UserAudioRawFrame`.
    user_id: str | None = None


class LandmarkProcessor(FrameProcessor):
    """Passes every frame on untouched, and follows input audio with the landmarks that it decides.

    Each user and transport source is a stream of its own, whose clock counts its samples. With
    `features`, each frame has its vowel's LAFF features. `settings` are the keywords of `FrontEnd`.
    """

    def __init__(self, *, features: bool = False, name: str | None = None, **settings: Any) -> None:
        super().__init__(name=name)
        # Refuses bad settings now, and loads the weights before any audio has to wait for that.
        FrontEnd(RATE, **settings)
        self._features, self._front_end_settings = features, settings
        self._voices: dict[tuple[str | None, str | None], _Voice] = {}

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, EndFrame):
            await self._push_all([f for voice in self._voices.values() for f in voice.flush()])
        await self.push_frame(frame, direction)
        if isinstance(frame, InputAudioRawFrame) and direction == FrameDirection.DOWNSTREAM:
            await self._listen(frame)

    async def _listen(self, frame: InputAudioRawFrame) -> None:
        who = frame.transport_source, getattr(frame, "user_id", None)
        if who not in self._voices:
            self._voices[who] = _Voice(*who, self._features, self._front_end_settings)
        voice = self._voices[who]
        try:
            await self._push_all(voice.hear(frame.audio, frame.sample_rate, frame.num_channels))
        except InputError as error:
            if not voice.complained:  # once, not fifty times a second
                voice.complained = True
                await self.push_error(f"rtfront skips audio: {error}")

    async def _push_all(self, frames: list[LandmarkFrame]) -> None:
        for frame in frames:
            await self.push_frame(frame)


class _Voice:
    """One stream of audio. Its clock runs on through a change of rate or channels."""

    def __init__(
        self, source: str | None, user_id: str | None, features: bool, settings: dict[str, Any]
    ) -> None:
        self.complained = False
        self._source, self._user_id, self._settings = source, user_id, settings
        self._detector = FeatureDetector() if features else None
        self._front_end = FrontEnd(RATE, **settings)
        self._format = RATE, 1

    def hear(self, audio: bytes, rate: int, channels: int) -> list[LandmarkFrame]:
        if len(audio) % (2 * channels):
            raise InputError(
                f"a frame of {len(audio)} bytes is not {channels} channels of 16-bit samples; "
                "send whole samples"
            )
        samples = np.frombuffer(audio, "<i2").reshape(-1, channels)
        if (rate, channels) == self._format:
            return self._frames(self._front_end.push(samples))
        successor = FrontEnd(rate, **self._settings)
        successor.skip(round(self._front_end.seconds * rate))
        first = successor.push(samples)
        last = self._front_end.flush()
        self._front_end, self._format = successor, (rate, channels)
        return self._frames(last + first)

    def flush(self) -> list[LandmarkFrame]:
        return self._frames(self._front_end.flush())

    def _frames(self, landmarks: list[Landmark]) -> list[LandmarkFrame]:
        frames = []
        for landmark in landmarks:
            features = self._detector.detect(landmark) if self._detector else None
            frames.append(LandmarkFrame(landmark, features, self._user_id))
            frames[-1].transport_source = self._source
        return frames
