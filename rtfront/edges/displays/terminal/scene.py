"""What the terminal view knows of the stream."""

from collections import deque
from dataclasses import dataclass

from rtfront.analysis.events import Landmark, Word
from rtfront.analysis.laff.features import Features
from rtfront.analysis.phones.inventories import Vowels, inventory
from rtfront.analysis.practice.voices import NearestGroup
from rtfront.edges.messages.topics import Message, Status

TOPICS = ("status", "vowel", "features", "word")


@dataclass
class ShownVowel:
    landmark: Landmark
    delay: float  # s from its sound to its publication
    symbol: str = "•"  # until its features come


class Scene:
    def __init__(self, addresses: str, vowels: Vowels = None) -> None:
        self.inventory = inventory(vowels)
        self.addresses = addresses
        self.status = Status(state="waiting")
        self.notice = ""
        self.vowels: deque[ShownVowel] = deque(maxlen=20)  # newest first
        self.count = 0
        self.words: deque[Word] = deque(maxlen=3)  # newest first
        self.group = NearestGroup(self.inventory)

    def take(self, message: Message) -> None:
        event, header = message.event, message.header
        if isinstance(event, Status):
            self.status = event
            # A warning is shown for as long as it holds, and no longer.
            if event.notice and not any(text in event.notice for text in event.warnings):
                self.notice = event.notice
        elif isinstance(event, Word):
            self.words.appendleft(event)
        elif isinstance(event, Landmark):
            self.vowels.appendleft(
                ShownVowel(event, (header.sent_at or 0) - (header.heard_at or 0))
            )
            self.count = header.seq + 1
        elif (
            isinstance(event, Features)
            and self.vowels
            and self.vowels[0].landmark.time == event.landmark_time
        ):
            self.vowels[0].symbol = event.ipa
            self.group.hear(self.vowels[0].landmark, event.ipa)
