"""One open page: its choices, and the news that waits for it.

A page asks for a few batches at a time, so nothing piles up in a browser that is slow or asleep,
and what waits here is bounded.
"""

import time
from collections import OrderedDict, deque
from collections.abc import Mapping

from rtfront.analysis.events import Consonant, Event, Frame, Landmark, Spectrum
from rtfront.analysis.phones.inventories import Inventory, inventory
from rtfront.analysis.practice.coach import Aim, Coach
from rtfront.analysis.practice.targets import Goal, Target
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.displays.web import messages
from rtfront.edges.displays.web.messages import (
    Batch,
    Choices,
    Clear,
    Clip,
    Next,
    Request,
    VowelNews,
)
from rtfront.edges.displays.web.target_table import read_targets
from rtfront.edges.messages.topics import Status
from rtfront.errors import InputError

VOWELS_KEPT = 2000
_FRAMES_KEPT = 800  # as many as the spectrogram shows
_ASLEEP_SECONDS = 2
# A clip has this much on either side of its vowel, so that the word can be heard.
_MARGIN_SECONDS, _LONGEST_CLIP_SECONDS = 0.25, 5
_CLIPS_KEPT = 50
_LONGEST_SOUND_SECONDS = 0.5  # older sound would be out of step


class Tab:
    def __init__(self, languages: Mapping[str, Inventory], sound: RecentSound) -> None:
        self.batches_owed = 0
        self._languages, self._sound = languages, sound
        self._choices = Choices("")
        self._coach = Coach(inventory())
        self._drawing, self._served_at = False, 0.0
        self._vowels: OrderedDict[float, VowelNews] = OrderedDict()
        self._unclipped: deque[VowelNews] = deque(maxlen=_CLIPS_KEPT)
        self._frames: deque[Frame] = deque(maxlen=_FRAMES_KEPT)
        self._spectra: deque[Spectrum] = deque(maxlen=_FRAMES_KEPT)
        self._consonants: deque[Consonant] = deque(maxlen=_FRAMES_KEPT)
        self._drawn: dict[type, deque] = {
            Frame: self._frames,
            Spectrum: self._spectra,
            Consonant: self._consonants,
        }
        self._targets: list[Target] = []
        self._refusal = ""
        # What the page has been sent already.
        self._status: Status | None = None
        self._goal: Goal | None = None
        self._sound_until = sound.end

    @property
    def watching(self) -> bool:
        """One that has had its batches, and asks for no more, has been put to sleep."""
        is_awake = self.batches_owed > 0 or time.monotonic() < self._served_at + _ASLEEP_SECONDS
        return self._drawing and is_awake

    def obey(self, request: Request) -> None:
        if isinstance(request, Next):
            self.batches_owed, self._drawing = request.count, request.drawing
        elif isinstance(request, Choices):
            self._choices = request
            self._goal = None
            language = self._languages.get(request.language, self._coach.inventory)
            if language is not self._coach.inventory:
                self._coach = Coach(language)
        elif isinstance(request, Clear):
            self._coach = Coach(self._coach.inventory)
        else:
            try:
                self._targets = read_targets(request.name, request.content, self._coach.inventory)
            except InputError as error:
                self._refusal = str(error)
        self._coach.aim = Aim(self._choices.target, self._choices.f0, self._choices.group)

    def hear(self, events: list[Event], epoch: float) -> None:
        for event in events:
            if (drawn := self._drawn.get(type(event))) is not None:
                drawn.append(event)
            elif self._choices.paused and isinstance(event, Landmark):
                continue  # and without its landmark, a vowel's track is passed over
            elif attempt := self._coach.hear(event):
                self._keep(messages.describe(attempt, epoch, self._choices.aim))

    def batch(self, stream: str, heard: int, status: Status | None) -> Batch:
        """Hands over all that waits."""
        batch = Batch(stream, heard, self._sound.sample_rate)
        if status is not self._status:
            batch.status = self._status = status
        if self._vowels or self._goal is None:  # a vowel may have changed the nearest group
            batch.goal = self._goal = self._coach.goal()
        batch.vowels = list(self._vowels.values())
        batch.clips = self._clips(ended=status is not None and status.state == "ended")
        if self.watching:
            batch.frames, batch.spectra = list(self._frames), list(self._spectra)
            batch.consonants = list(self._consonants)
        since, self._sound_until = self._sound_until, self._sound.end
        if self.watching and status and status.input == "file":
            since = max(since, self._sound_until - _LONGEST_SOUND_SECONDS)
            batch.sound = self._read(since, self._sound_until)
        batch.targets, batch.refusal = self._targets, self._refusal
        self._targets, self._refusal = [], ""
        self.batches_owed, self._served_at = self.batches_owed - 1, time.monotonic()
        self._vowels.clear()
        for waiting in self._drawn.values():
            waiting.clear()
        return batch

    def _keep(self, vowel: VowelNews) -> None:
        self._vowels[vowel.time] = vowel
        if len(self._vowels) > VOWELS_KEPT:
            self._vowels.popitem(last=False)
        if vowel.phase == "ended":
            self._unclipped.append(vowel)

    def _clips(self, ended: bool) -> list[Clip]:
        clips = []
        while self._unclipped:
            end = self._unclipped[0].until + _MARGIN_SECONDS
            if end > self._sound.end and not ended:
                break
            vowel = self._unclipped.popleft()
            start = max(vowel.onset - _MARGIN_SECONDS, end - _LONGEST_CLIP_SECONDS, 0)
            if start >= self._sound.start:
                clips.append(Clip(vowel.time, self._read(start, end)))
        return clips

    def _read(self, start: float, end: float) -> bytes:
        return self._sound.read(start, end).astype("<i2", copy=False).tobytes()
