"""Reads the speech, noise and rooms under $RTFRONT_DATA, and says which part is for what."""

import gzip
import json
import os
import re
import subprocess
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import soundfile

RATE = 16000
# "tune" is set aside from the training data to choose models and thresholds; "test" only scores.
Part = Literal["train", "tune", "test"]
Phone = tuple[float, float, str]
TRAINING_PARTS: tuple[Part, ...] = ("train", "tune")
# The speech that the teacher labels.
SPEECH = (
    *("librispeech", "librispeech-other", "librispeech-unlabelled", "speechocean", "accents"),
    *("letters", "commands", "common-voice", "arabic-words", "held-vowels", "prompts"),
)
TRAINING_FOLDERS = (*SPEECH[:-1], "hillenbrand", "noise", "rooms")
PROMPT_VOICES = {"it": "it_IT_m_Carlo", "ru": "ru_RU_f_IvrvoiceRU"}

VOWELS = frozenset(
    {"iy", "ih", "eh", "ey", "ae", "aa", "aw", "ay", "ah", "ao", "oy", "ow", "uh", "uw", "er"}
)
# TIMIT also has reduced vowels and syllabic consonants.
NUCLEI = VOWELS | {"ux", "ax", "ix", "axr", "ax-h", "el", "em", "en", "eng"}
HILLENBRAND_TO_ARPABET = {"ah": "aa", "aw": "ao", "ei": "ey", "oa": "ow", "oo": "uh", "uh": "ah"}
BACKGROUNDS = ("rain", "sea-waves", "clock-tick", "helicopter", "chainsaw", "fire-crackling")
CREATURES = ("dog-bark", "baby-cry", "rooster", "person-sneeze")


@dataclass(frozen=True)
class Utterance:
    """A recording, and its phones as (start s, end s, label) where it has any."""

    path: Path
    speaker: str
    phones: list[Phone]


@dataclass(frozen=True)
class Word(Utterance):
    """A /hVd/ word. Its one phone is the vowel. NaN marks what could not be measured."""

    steady_time: float
    f0: float
    formants: np.ndarray  # F1 to F4 at `steady_time`
    contour: np.ndarray  # F1 to F3 at 10%, 20% ... 80% of the vowel

    @property
    def group(self) -> str:
        return {"m": "men", "w": "women"}.get(self.speaker[0], "children")


def data_folder() -> Path:
    if "RTFRONT_DATA" not in os.environ:
        raise SystemExit("Set RTFRONT_DATA to the folder that docs/training.md describes.")
    return Path(os.environ["RTFRONT_DATA"])


def debian_folder() -> Path:
    """Where Debian's sound packages are installed or unpacked."""
    return Path(os.environ.get("RTFRONT_SHARE", "/usr/share"))


def cache_folder() -> Path:
    """Where recipes keep what is slow to make again."""
    folder = Path(os.environ.get("RTFRONT_CACHE", Path.home() / ".cache" / "rtfront"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def read(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, dtype="float32")
    if rate != RATE:
        raise ValueError(f"{path} is at {rate} Hz, not {RATE}")
    return samples


def sounds(corpus: str) -> list[Path]:
    """All of one of SPEECH that may be trained or tuned on."""
    if corpus == "prompts":
        return list(prompts())
    paths = sorted((data_folder() / corpus).rglob("*"))
    if corpus == "speechocean":
        rows = map(json.loads, (data_folder() / corpus / "scores.jsonl").read_text().splitlines())
        held_out = {row["file"].split("/")[0] for row in rows if row["part"] == "test"}
        paths = [path for path in paths if path.parent.name not in held_out]
    return [path for path in paths if path.suffix.lower() in (".ogg", ".opus", ".flac", ".wav")]


def prompts() -> dict[Path, str]:
    """Asterisk's telephone prompts of one or two words, from Debian's packages, with their text."""
    inputs: list[str]
    share, found = debian_folder(), {}
    for language, voice in PROMPT_VOICES.items():
        listing = share / f"doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz"
        lines = gzip.decompress(listing.read_bytes()).decode("utf-8-sig")
        folder, inputs, outputs = cache_folder() / "prompts" / language, [], []
        folder.mkdir(parents=True, exist_ok=True)
        short = dict(re.findall(r"^([\w/-]+): *(\w+(?: \w+)?)\.?\s*$", lines, re.M))
        for name, text in short.items():
            if (source := share / f"asterisk/sounds/{voice}/{name}.g722").exists():
                found[target := folder / f"{name.replace('/', '-')}.wav"] = text
                outputs += ["-map", str(len(inputs) // 2), str(target)]
                inputs += ["-i", str(source)]
        if not (done := folder / "decoded").exists():
            command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *inputs, *outputs]
            subprocess.run(command, check=True)
            done.touch()
    return found


def read_phones(path: Path) -> list[Phone]:
    rows = (line.split() for line in path.read_text("utf-8").splitlines())
    return [(int(start) / RATE, int(end) / RATE, label) for start, end, label in rows]


@cache
def texts(folder: Path) -> dict[str, str]:
    """By a sound's name, from the lines `name words…` of the text files beside it."""
    lines = (line for path in folder.glob("*.txt") for line in path.read_text("utf-8").splitlines())
    return {name: text for name, _, text in (line.partition(" ") for line in lines)}


def speaker_of(sound: Path) -> str:
    """LibriSpeech names start with the speaker, so one speaker has one part in all its sets."""
    return sound.stem.split("-")[0] if re.match(r"\d+-\d+-", sound.stem) else sound.parent.name


def part_of(speaker: str) -> Part:
    return "tune" if zlib.crc32(speaker.encode()) % 8 == 0 else "train"


def sentences(corpus: str, part: Part) -> list[Utterance]:
    """The "train" or "tune" part of an English corpus, with the phones that came with it."""
    labelled = ((path, path.with_suffix(".phn")) for path in sounds(corpus))
    return [
        Utterance(path, speaker_of(path), read_phones(labels) if labels.exists() else [])
        for path, labels in labelled
        if part_of(speaker_of(path)) == part
    ]


def timit() -> list[Utterance]:
    """For scoring only. A speaker's name starts with f or m."""
    paths = sorted(data_folder().glob("timit-sample/*/*.wav"))
    return [Utterance(p, p.parent.name[-5:], read_phones(p.with_suffix(".phn"))) for p in paths]


def transcribed(corpus: str) -> list[Utterance]:
    """For scoring only: field-words, german or songs, with their authors' phones in IPA."""
    paths = sorted((data_folder() / corpus).rglob("*.ogg"))
    return [Utterance(p, p.parent.name, read_phones(p.with_suffix(".phn"))) for p in paths]


def hillenbrand(part: Part) -> list[Word]:
    folder = data_folder() / "hillenbrand"
    steady, times, contours = (_table(folder / f"{n}data.dat") for n in ("vow", "time", "big"))
    words = []
    for path in sorted(folder.glob("*/*.wav")):
        name, talker = path.stem, int(path.stem[1:3])
        if part != ("test" if talker % 5 == 1 else "tune" if talker % 10 == 3 else "train"):
            continue
        start, end, *judged = times[name] / 1000
        centre = next((time for time in judged if start <= time <= end), (start + end) / 2)
        phones = [(start, end, HILLENBRAND_TO_ARPABET.get(name[3:], name[3:]))]
        row, contour = steady[name], contours[name][5:].reshape(8, 3)
        words.append(Word(path, name[:3], phones, centre, row[1], row[2:6], contour))
    return words


def noises(part: Part, kinds: tuple[str, ...] = BACKGROUNDS) -> list[np.ndarray]:
    """ESC-10 clips of 5 s. Fold 4 is for testing, and half of fold 3 for tuning."""
    clips = []
    for kind in kinds:
        for path in sorted((data_folder() / "noise" / kind).glob("*.*")):
            fold, source = path.stem.split("-")[:2]
            tune = fold == "3" and int(source) % 2 == 0
            if part == ("test" if fold == "4" else "tune" if tune else "train"):
                clips.append(read(path))
    return clips


def ambiences() -> dict[str, np.ndarray]:
    """Long backgrounds for training. "coffee-shop" holds babble."""
    return {path.stem: read(path) for path in sorted(data_folder().glob("noise/ambience/*.ogg"))}


def music() -> list[np.ndarray]:
    """Instrumental, for training."""
    return [read(path) for path in sorted(data_folder().glob("noise/music/*.opus"))]


def rooms() -> list[np.ndarray]:
    return [read(path) for path in sorted(data_folder().glob("rooms/*.wav"))]


def _table(path: Path) -> dict[str, np.ndarray]:
    lines = path.read_text(encoding="latin-1").splitlines()
    rows = (line.split() for line in lines if re.match(r"[mwbg]\d\d[a-z]{2}\s", line))
    table = {row[0]: np.array(row[1:], float) for row in rows}
    return {name: np.where(values > 0, values, np.nan) for name, values in table.items()}
