"""The landmarks of many recordings, as one table."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from rtfront.analysis.events import Formants, Landmark
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.laff.features import NAMES, Features
from rtfront.edges.audio.recordings import Recording, StrPath, find_recordings
from rtfront.edges.audio.sound import naming, open_sound
from rtfront.edges.corpus.analyze import stream
from rtfront.edges.corpus.results import Finished, Result, Row
from rtfront.edges.corpus.runner import OnError, all_rows

SUMMARY_COLUMNS = ("file", "duration", "vowels", "speaking_rate", "articulation_rate")

_MEASURED = [field.name for field in fields(Formants)]
_FIELDS = (*(field.name for field in fields(Landmark) if field.name not in _MEASURED), *_MEASURED)
_FEATURE_FIELDS = (*NAMES, "ipa", "arpabet", "vowel_probability")
_VALUE_COLUMNS = {f"{name}_value": name for name in NAMES}
# More seconds than this from one vowel to the next hold a pause.
_PAUSE = 0.5


def analyze_corpus(
    paths: StrPath | Iterable[StrPath],
    *,
    features: bool = False,
    executor: Executor | None = None,
    on_error: OnError | None = None,
    **settings: Any,
) -> list[Row]:
    """A dict for each landmark of files and folders, with `file` and the landmark's fields.

    Args:
        features: adds each vowel's LAFF features, from a new detector for each file.
        executor: where files are analyzed. By default, a thread for each core.
        on_error: is given each bad file's error, and the rest go on. By default it is raised.
        settings: the keywords of `FrontEnd`.
    """
    return all_rows(AnalyzeTask(settings, features), find_recordings(paths), executor, on_error)


@dataclass(frozen=True)
class AnalyzeTask:
    settings: dict[str, Any]
    features: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        return ("file", *_FIELDS, *((*_FEATURE_FIELDS, *_VALUE_COLUMNS) if self.features else ()))

    def __call__(self, recording: Recording) -> Result:
        result = Result()
        times: list[float] = []
        detector = FeatureDetector() if self.features else None
        with open_sound(recording.sound) as sound, naming(recording.sound):
            front_end = FrontEnd(sound.samplerate, **self.settings)
            for landmarks in stream(sound, front_end):
                result.add([_row(recording, landmark, detector) for landmark in landmarks])
                times += (landmark.time for landmark in landmarks)
        result.summary = _summary(recording, front_end.seconds, times)
        return result

    def finish(self, results: Iterable[Finished]) -> Iterable[Finished]:
        return results


def _row(recording: Recording, landmark: Landmark, detector: FeatureDetector | None) -> Row:
    row = {"file": recording.name} | {name: getattr(landmark, name) for name in _FIELDS}
    return row | _feature_cells(detector.detect(landmark)) if detector else row


def _feature_cells(features: Features) -> Row:
    values = {column: features.values[name] for column, name in _VALUE_COLUMNS.items()}
    return {name: getattr(features, name) for name in _FEATURE_FIELDS} | values


def _summary(recording: Recording, duration: float, times: list[float]) -> Row:
    steps = np.diff(times)
    spoken = steps[steps <= _PAUSE]
    return {
        "file": recording.name,
        "duration": duration,
        "vowels": len(times),
        "speaking_rate": len(times) / duration if times else 0.0,
        "articulation_rate": float(1 / spoken.mean()) if spoken.any() else None,
    }
