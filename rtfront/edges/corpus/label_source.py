"""Where a recording's phones come from: its TextGrid, or else aligning its transcript."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rtfront.edges.audio.recordings import Recording, is_textgrid
from rtfront.edges.labels import transcripts
from rtfront.edges.labels.extra_tiers import ExtraTiers
from rtfront.edges.labels.pairing import textgrid_of
from rtfront.edges.labels.textgrids import TextGrid
from rtfront.edges.labels.tiers import NoPhoneTier, PhoneTier, phone_tiers, tiers_named

if TYPE_CHECKING:  # a run on TextGrids needs none of it
    from rtfront.edges.corpus.align import Aligned, Aligner
    from rtfront.edges.pronouncing.pronounce import OwnDictionary

# Of a recording's namesakes, the earliest is used.
SUFFIXES = (".textgrid", *transcripts.SUFFIXES)


class Survey(NamedTuple):
    """What a recording's labels hold, which needs none of its sound."""

    labels: set[str]
    marks: set[str]  # of points
    speakers: set[str]
    # Of the tiers that the user named.
    tiers: set[str]


class Labels(NamedTuple):
    grid: TextGrid
    tiers: list[PhoneTier]
    extras: ExtraTiers
    survey: Survey
    aligned: "Aligned | None"


@dataclass
class LabelSource:
    tiers: Collection[str]
    extra_tiers: Collection[str]
    listed: Collection[str]  # as vowels
    language: str
    dictionary: "OwnDictionary"
    # An interrupted run resumes only while the dictionary's file is as it was.
    edited: int = field(init=False, default=0)

    def __post_init__(self) -> None:
        if self.dictionary or self.language != "en":
            self.dictionary = self._aligner(None).dictionary  # refuses once, not for each recording
        if isinstance(self.dictionary, Path):
            self.edited = os.stat(self.dictionary).st_mtime_ns

    def survey(self, recording: Recording) -> Survey:
        given, tiers = self._given(recording)
        if tiers is not None:
            return self._survey(given, tiers)
        labels, speakers = self._aligner(given).survey(recording)
        return Survey(labels, set(), speakers, self._named_in(given, speakers))

    def read(self, recording: Recording, channel: int | None, offset: float | None) -> Labels:
        (given, tiers), aligned = self._given(recording), None
        if tiers is None:
            aligned = self._aligner(given).align(recording, channel, offset)
            tiers = phone_tiers(aligned.grid, ["phones"])
        survey = self._survey(given, tiers)
        extras = ExtraTiers(
            given, self.extra_tiers, survey.speakers, aligned.offset if aligned else 0
        )
        return Labels(aligned.grid if aligned else given, tiers, extras, survey, aligned)

    def _given(self, recording: Recording) -> tuple[TextGrid, list[PhoneTier] | None]:
        """The user's TextGrid, which is empty for plain text, and its phones if it has any."""
        if recording.textgrid and recording.textgrid.suffix.lower() in transcripts.SUFFIXES:
            return TextGrid(recording.textgrid, 0, 0, [], []), None
        grid = textgrid_of(recording)
        with suppress(NoPhoneTier):
            return grid, phone_tiers(grid, self.tiers, self.listed)
        return grid, None

    def _survey(self, given: TextGrid, tiers: list[PhoneTier]) -> Survey:
        speakers = {tier.speaker for tier in tiers if tier.phones.labels or tier.phones.points}
        labels = {label for tier in tiers for label in tier.phones.labels}
        marks = {point.label for tier in tiers for point in tier.phones.points}
        return Survey(labels, marks, speakers, self._named_in(given, speakers))

    def _named_in(self, given: TextGrid, speakers: set[str]) -> set[str]:
        found = {name for name in self.tiers if tiers_named(given, name) or name in speakers}
        return found | ExtraTiers(given, self.extra_tiers, speakers).found

    def _aligner(self, given: TextGrid | None) -> "Aligner":
        from rtfront.edges.corpus.align import Aligner

        tiers = []
        if given and not is_textgrid(given.path):
            tiers = list(self.tiers)
        elif given and self.tiers:
            tiers = [tier.name for name in self.tiers for tier in tiers_named(given, name)]
        elif given and self.extra_tiers:  # their labels are not said
            extras = [tier for name in self.extra_tiers for tier in tiers_named(given, name)]
            tiers = [tier.name for tier in given.tiers if tier.labels and tier not in extras]
        return Aligner(self.language, self.dictionary, tiers)
