"""Reads sound files. Times are true and the sound is whole, or an `InputError` names the file."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from rtfront.edges.audio.decoder import Samples, Sound
from rtfront.edges.audio.libsndfile import LibsndfileSound, NeedsFfmpeg
from rtfront.edges.audio.stated_length import unstated_samples
from rtfront.errors import InputError

# A sound file, or samples.
PathOrSamples = str | os.PathLike[str] | ArrayLike


@contextmanager
def open_sound(path: str | os.PathLike[str]) -> Iterator[Sound]:
    """Opens a sound file, or the first sound track of a video."""
    path = Path(path)
    try:
        if path.is_dir():
            os.listdir(path)
            raise InputError(f"{path} is a folder. Name a sound file.")
        if path.is_file() and path.stat().st_size == 0:
            raise InputError(f"{path} is empty. Record or copy it again.")
        unstated = unstated_samples(path) if path.is_file() else None
        sound: Sound = LibsndfileSound(path, unstated)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path} does not exist. Check the path.") from None
    except PermissionError:
        raise InputError(f"{path} may not be read. Check its permissions.") from None
    except NeedsFfmpeg:
        if not path.is_file():
            raise InputError(f"{path} is a pipe, and not WAV. Save it as a file.") from None
        from rtfront.edges.audio.ffmpeg import FfmpegSound

        sound = FfmpegSound(path, ignore_length=unstated is not None)
    with closing(sound):
        yield sound


@contextmanager
def open_speech(
    source: PathOrSamples, sample_rate: int | None
) -> Iterator[tuple[Iterable[ArrayLike], int]]:
    """The blocks to analyze and their rate, of a file or of samples at `sample_rate`."""
    if not isinstance(source, str | os.PathLike):
        if sample_rate is None:
            raise InputError("Samples need their rate. Give sample_rate after them.")
        yield [source], sample_rate
        return
    with open_sound(source) as sound, naming(sound.path):
        if sample_rate not in (None, sound.samplerate):
            raise InputError(
                f"{sound.path} is at {sound.samplerate} Hz, not {sample_rate}. "
                "Leave sample_rate out for a file."
            )
        yield sound.blocks(), sound.samplerate


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Puts the file's name before what analysis has to say about its samples."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(f"{path}: {error}") from None


def read_span(sound: Sound, start: float, end: float) -> Samples:
    """The (frames, channels) from `start` to `end` seconds, as far as the sound has them."""
    first, last = (max(round(time * sound.samplerate), 0) for time in (start, end))
    blocks = sound.blocks(min(max(last - first, 4096), sound.block_frames), first)
    return next(_cut(blocks, sound.channels, [(0, max(last - first, 0))]))


def read_spans(sound: Sound, spans: Iterable[tuple[int, int]]) -> Iterator[Samples]:
    """Many spans in one pass. Each is (first frame, frame after the last), sorted by the first."""
    blocks = sound.blocks()
    yield from _cut(blocks, sound.channels, spans)
    if not sound.seeks_exactly:
        deque(blocks, maxlen=0)  # a hole before a span shows only at the end


def _cut(
    blocks: Iterator[Samples], channels: int, spans: Iterable[tuple[int, int]]
) -> Iterator[Samples]:
    held, origin = np.empty((0, channels), np.float32), 0
    for first, last in spans:
        while origin + len(held) < last and (block := next(blocks, None)) is not None:
            passed = min(first - origin, len(held))
            held = np.concatenate([held[passed:], block]) if passed < len(held) else block
            origin += passed
        yield held[first - origin : last - origin]
