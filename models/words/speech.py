"""The speech that the judges learn from: speakers whom the phone network has never heard."""

import csv
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models import corpora
from models.acoustics import Rng
from models.laff.hearing import Setting
from models.teacher.transcripts import TUNING_LANGUAGES
from rtfront import FrontEnd
from rtfront.analysis.events import Event
from rtfront.analysis.words.hearing import Hearing
from rtfront.analysis.words.script import ScriptWord, read_script
from rtfront.edges.pronouncing.pronounce import open_dictionary

ENGLISH = ("librispeech", "speechocean", "accents", "letters", "commands")
# Of one corpus, so that audiobooks don't outweigh the rest.
_MOST_RECORDINGS = 220


class Spoken(NamedTuple):
    corpus: str
    samples: np.ndarray
    script: list[ScriptWord]


def tuning_speech(rng: Rng, scale: float) -> Iterator[Spoken]:
    most = round(scale * _MOST_RECORDINGS)
    for corpus in ENGLISH:
        paths = [utterance.path for utterance in corpora.sentences(corpus, "tune")]
        for path in _some(rng, paths, most):
            text = path.stem if corpus == "commands" else corpora.texts(path.parent).get(path.stem)
            if text:
                yield Spoken(corpus, corpora.read(path), read_script(text, open_dictionary()))
    folder = corpora.data_folder() / "common-voice"
    with (folder / "sentences.csv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table) if row["language"] in TUNING_LANGUAGES]
    for row in _some(rng, rows, most // 2):
        script = read_script(row["text"], open_dictionary(row["language"]))
        yield Spoken(folder.name, corpora.read(folder / row["file"]), script)


def vocabulary() -> list[ScriptWord]:
    """The words of the English texts that may be trained on."""
    folders = {path.parent for corpus in ENGLISH for path in corpora.sounds(corpus)}
    texts = (text for folder in sorted(folders) for text in corpora.texts(folder).values())
    return read_script(" ".join(sorted(set(" ".join(texts).lower().split()))), open_dictionary())


def learners(part: str) -> Iterator[tuple[Path, list[dict]]]:
    """speechocean's "train" or "test" recordings, and their words with the experts' marks."""
    folder = corpora.data_folder() / "speechocean"
    for row in map(json.loads, (folder / "scores.jsonl").read_text().splitlines()):
        if row["part"] == part:
            yield folder / row["file"], row["words"]


def recorded(rng: Rng, samples: np.ndarray) -> tuple[np.ndarray, int]:
    """Often in a room, in noise or through a telephone."""
    return Setting.random(rng, _noises(), narrow=0.25).record(samples)


def probabilities(samples: np.ndarray, rate: int = corpora.RATE) -> np.ndarray:
    return np.concatenate(list(Hearing(rate).all([samples.astype(np.float32)])))


def events_of(samples: np.ndarray, rate: int, landmarks: bool = True) -> list[Event]:
    front_end, wanted = FrontEnd(rate), {"tracks": landmarks, "consonants": landmarks}
    events = front_end.push_events(samples, phones=True, **wanted)
    return events + front_end.flush_events(phones=True, **wanted)


@cache
def _noises() -> list[np.ndarray]:
    return corpora.noises("tune") + corpora.noises("train")[::4]


def _some(rng: Rng, things: list, most: int) -> list:
    return [things[n] for n in rng.permutation(len(things))[:most]]
