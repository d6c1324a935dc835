"""A frame processor and a voice detector for pipecat."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Unpack

import numpy as np

from rtfront.analysis.events import Event, Landmark, VowelEnd
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.kinds import Kinds, Options, split_options
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.laff.features import Features
from rtfront.analysis.phones.inventories import Inventory, Vowels, inventory
from rtfront.analysis.settings import Settings
from rtfront.analysis.sound.resampling import RATE
from rtfront.edges.extras import missing_package
from rtfront.errors import InputError

try:
    from pipecat.audio.vad.vad_analyzer import VADAnalyzer, VADParams, VADState
    from pipecat.frames.frames import (
        BotStoppedSpeakingFrame,
        EndFrame,
        Frame,
        InputAudioRawFrame,
        InterruptionFrame,
        OutputAudioRawFrame,
        SystemFrame,
        TTSStoppedFrame,
    )
    from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
except ModuleNotFoundError as error:
    # Still an ImportError, which is what a program that can do without it would catch.
    text = str(missing_package("The pipecat processor", "pipecat-ai"))
    raise ModuleNotFoundError(text, name=error.name) from error

# By the identity of a frame's audio: that audio, and the probability of speech at its end.
_Heard = dict[int, tuple[bytes, float]]
_MOST_HEARD = 250  # frames, which may wait in queues before a `VoiceAnalyzer` gets them


@dataclass
class LandmarkFrame(SystemFrame):
    """One vowel. A system frame keeps pace with the audio, and no interruption discards it."""

    landmark: Landmark
    features: Features | None = None
    # That of the audio, if it came as a `UserAudioRawFrame`.
    user_id: str | None = None
    from_bot: bool = False


@dataclass
class EventFrame(SystemFrame):
    """Any event but a vowel's landmark."""

    event: Event
    # Of the whole vowel, with a `VowelEnd`.
    features: Features | None = None
    user_id: str | None = None
    from_bot: bool = False


class VoiceAnalyzer(VADAnalyzer):
    """Stands in for `SileroVADAnalyzer`, at any sample rate.

    Args:
        share: a `LandmarkProcessor` earlier in the pipeline. Audio that it has heard is not
            analyzed again.
    """

    def __init__(
        self,
        *,
        sample_rate: int | None = None,
        params: VADParams | None = None,
        share: "LandmarkProcessor | None" = None,
    ) -> None:
        super().__init__(sample_rate=sample_rate, params=params)
        self._heard = share._share() if share else {}
        self._known: float | None = None
        self._front_end = FrontEnd(sample_rate or RATE)

    def set_sample_rate(self, sample_rate: int) -> None:
        super().set_sample_rate(sample_rate)
        self._front_end = FrontEnd(self.sample_rate)

    def num_frames_required(self) -> int:
        return self.sample_rate // 50

    async def analyze_audio(self, buffer: bytes) -> VADState:
        _, self._known = self._heard.get(id(buffer), (None, None))
        try:
            return await super().analyze_audio(buffer)
        finally:
            self._known = None

    def voice_confidence(self, buffer: bytes) -> float:
        if self._known is not None:
            return self._known
        self._front_end.push(np.frombuffer(buffer, "<i2"))
        return self._front_end.speech


class _Speaker(NamedTuple):
    is_bot: bool
    transport: str | None  # the source of a user's audio, or the destination of the bot's
    user_id: str | None


class LandmarkProcessor(FrameProcessor):
    """Passes every frame on untouched, and follows audio with the events that it decides.

    Each user and transport source is a stream of its own, whose clock counts its samples, and so
    is the bot. `options` are the settings of `FrontEnd`, and the keywords of its `push_events`,
    such as `consonants=True`, whose events each come in an `EventFrame`.

    Args:
        hear: whose audio to analyze.
        features: give each vowel's LAFF features too.
        vowels: what to name each vowel among, as for `FeatureDetector`. It implies `features`.
    """

    def __init__(
        self,
        *,
        hear: Literal["user", "bot", "both"] = "user",
        features: bool = False,
        vowels: Vowels = None,
        name: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(name=name)
        if hear not in ("user", "bot", "both"):
            raise InputError(f'hear is {hear!r}; give "user", "bot" or "both"')
        self._hears_user, self._hears_bot = hear != "bot", hear != "user"
        self._vowels = inventory(vowels) if features or vowels is not None else None
        kinds, settings = split_options(options)
        self._front_end_settings = settings
        self._voices: dict[_Speaker, _Voice] = {}
        self._heard: _Heard | None = None
        # Refuses bad settings now, and loads the weights before any audio has to wait for that.
        self._kinds = FrontEnd(RATE, **settings).to_give(kinds)
        channels = (settings.get("channel") or 0) + 1
        self._new_voice(_Speaker(False, None, None)).hear(bytes(RATE * channels), RATE, channels)

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        ended = [voice for who, voice in self._voices.items() if _ends(frame, who)]
        await self._push_all([each for voice in ended for each in voice.flush()])
        # Before the audio goes on, so that a `VoiceAnalyzer` finds it heard.
        found = await self._listen(frame) if direction == FrameDirection.DOWNSTREAM else []
        await self.push_frame(frame, direction)
        await self._push_all(found)

    async def _listen(self, frame: Frame) -> list[SystemFrame]:
        if self._hears_user and isinstance(frame, InputAudioRawFrame):
            who = _Speaker(False, frame.transport_source, getattr(frame, "user_id", None))
        elif self._hears_bot and isinstance(frame, OutputAudioRawFrame):
            who = _Speaker(True, frame.transport_destination, None)
        else:
            return []
        if who not in self._voices:
            self._voices[who] = self._new_voice(who)
        voice = self._voices[who]
        try:
            found = voice.hear(frame.audio, frame.sample_rate, frame.num_channels)
        except InputError as error:
            if not voice.complained:  # once, not fifty times a second
                voice.complained = True
                await self.push_error(f"rtfront skips audio: {error}")
            return []
        if self._heard is not None:
            self._heard[id(frame.audio)] = frame.audio, voice.front_end.speech
            if len(self._heard) > _MOST_HEARD:
                del self._heard[next(iter(self._heard))]
        return found

    def _share(self) -> _Heard:
        FrontEnd(RATE, **self._front_end_settings).to_give(frozenset({"speech"}))
        if self._heard is None:
            self._heard = {}
        return self._heard

    def _new_voice(self, who: _Speaker) -> "_Voice":
        return _Voice(who, self._vowels, self._kinds, self._front_end_settings)

    async def _push_all(self, frames: list[SystemFrame]) -> None:
        for frame in frames:
            await self.push_frame(frame)


def _ends(frame: Frame, who: _Speaker) -> bool:
    """The bot's audio stops with its turn, so no later sound would decide what is pending."""
    if isinstance(frame, TTSStoppedFrame | BotStoppedSpeakingFrame):
        return who.is_bot and who.transport == frame.transport_destination
    return isinstance(frame, EndFrame) or (who.is_bot and isinstance(frame, InterruptionFrame))


class _Voice:
    """One stream of audio. Its clock runs on through a change of rate or channels."""

    def __init__(
        self, who: _Speaker, vowels: Inventory | None, kinds: Kinds, settings: Settings
    ) -> None:
        self.complained = False
        self._who, self._kinds, self._settings = who, kinds, settings
        self._detector = FeatureDetector(vowels) if vowels else None
        self.front_end = FrontEnd(RATE, **settings)
        self._format = RATE, 1

    def hear(self, audio: bytes, rate: int, channels: int) -> list[SystemFrame]:
        if len(audio) % (2 * channels):
            raise InputError(
                f"a frame of {len(audio)} bytes is not {channels} channels of 16-bit samples; "
                "send whole samples"
            )
        samples = np.frombuffer(audio, "<i2").reshape(-1, channels)
        if (rate, channels) == self._format:
            return list(map(self._frame, self.front_end.push_kinds(samples, self._kinds)))
        successor = FrontEnd(rate, **self._settings)
        successor.skip(round(self.front_end.seconds * rate))
        first = successor.push_kinds(samples, self._kinds)
        last = self.flush()
        self.front_end, self._format = successor, (rate, channels)
        return last + list(map(self._frame, first))

    def flush(self) -> list[SystemFrame]:
        return list(map(self._frame, self.front_end.flush_kinds(self._kinds)))

    def _frame(self, event: Event) -> SystemFrame:
        who, features = self._who, None
        if self._detector and isinstance(event, Landmark | VowelEnd):
            features = self._detector.detect(event)
        frame: SystemFrame
        if isinstance(event, Landmark):
            frame = LandmarkFrame(event, features, who.user_id, who.is_bot)
        else:
            frame = EventFrame(event, features, who.user_id, who.is_bot)
        if who.is_bot:
            frame.transport_destination = who.transport
        else:
            frame.transport_source = who.transport
        return frame
