"""Turns scenes into the arrays that the network learns from."""

from collections.abc import Callable

import numpy as np
from tqdm import tqdm

from models.corpora import RATE
from models.landmarks.consonant_marks import UNSCORED, consonant_marks
from models.landmarks.listening import BAND_ONLY, frame_times, listen
from models.landmarks.scenes import CHUNK, Mix, Scene, Stage
from models.phones import (
    ANY_CONSONANT,
    GLIDES,
    UNKNOWN,
    VARIABLE,
    is_vowel,
    phone_class,
    state_targets,
)
from rtfront._kernels.phone_branch import PHONE_LAG
from rtfront._kernels.stream import FRAME_SAMPLES, INPUT_COUNT
from rtfront.analysis.landmarks.detectors import CONSONANT_DELAY, CONSONANT_KINDS, LEARNED_DELAY
from rtfront.analysis.phones.table import NUMBER, PAUSE

FRAMES = CHUNK // FRAME_SAMPLES
# A long vowel's landmark comes this soon after its onset, so that it fires promptly.
LATEST = 0.08
# A vowel's landmark is best this much before its middle. That pays for the ones that wait.
EARLY = 0.004
# What each frame holds. Its labels describe the sound that its branch is asked of.
_HEARD = [("inputs", "u1", INPUT_COUNT), ("first", "?"), ("known", "?")]  # first of its scene
PHONE_EXAMPLE = np.dtype([*_HEARD, ("targets", "u1", 3)])
EXAMPLE = np.dtype(
    [
        *_HEARD,
        ("vowel", "u1"),  # counts the vowels of a scene from 1; 0 where no landmark may be
        ("merit", "u1"),  # up to 255: how good a place this is for its vowel's landmark
        ("states", "u1", 3),  # in a vowel, speech, resonant
        ("phone", "u1"),  # its number in the table
        ("reduced", "u1"),
        ("later_phone", "u1"),  # for the consonants' branch, as are the rest
        ("consonants_known", "?"),
        ("marks", "u1", len(CONSONANT_KINDS)),  # up to 255 at a landmark of each kind
        ("marked_phone", "u1", len(CONSONANT_KINDS)),
    ]
)


def make_examples(
    stage: Stage, mix: Mix, label: Callable[[Scene], np.ndarray], hours: float, seed: list[int]
) -> np.ndarray:
    """(chunks, FRAMES), in the order of time."""
    scenes: list[np.ndarray] = []
    with tqdm(total=int(hours * 360000), desc="scenes", unit_scale=True, mininterval=20) as bar:
        while bar.n < bar.total:
            scenes.append(label(stage.scene(np.random.default_rng([*seed, len(scenes)]), mix)))
            bar.update(len(scenes[-1]))
    return joined_rows(scenes).reshape(-1, FRAMES)


def joined_rows(parts: list[np.ndarray]) -> np.ndarray:
    """Plain bytes copy much faster than records."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)


def _heard(scene: Scene, times: np.ndarray, fields: np.dtype) -> np.ndarray:
    rows = np.zeros(len(times), fields)
    rows["inputs"], rows["first"][0] = listen(scene.samples).frames["inputs"], True
    rows["known"] = times >= (scene.known_from or -1)
    return rows


def label_phones(scene: Scene) -> np.ndarray:
    times = (
        (np.arange(len(scene.samples) // FRAME_SAMPLES) - PHONE_LAG + 0.5) * FRAME_SAMPLES / RATE
    )
    rows = _heard(scene, times, PHONE_EXAMPLE)
    rows["targets"] = state_targets(scene.phones, times)
    return rows


def label(scene: Scene) -> np.ndarray:
    times = frame_times(len(scene.samples) // FRAME_SAMPLES, LEARNED_DELAY)
    rows = _heard(scene, times, EXAMPLE)
    _label_states(rows, times, scene)
    if scene.phones:
        _label_vowels(rows, times, scene)
    _label_consonants(rows, frame_times(len(rows), CONSONANT_DELAY), scene)
    return rows


def _class_number(label: str) -> int:
    name = phone_class(label)
    return UNKNOWN if name is None else NUMBER[name]


def _label_states(rows: np.ndarray, times: np.ndarray, scene: Scene) -> None:
    in_vowel, speech, resonant = rows["states"].T
    rows["reduced"], spoken_until = UNKNOWN, -1.0
    for start, end, label in scene.phones:
        span = slice(*np.searchsorted(times, [start, end]))
        rows["phone"][span] = _class_number(label)
        if label == PAUSE:
            continue
        in_vowel[span] = is_vowel(label)
        resonant[span] = UNKNOWN if label in VARIABLE else is_vowel(label) or label in GLIDES
        # A short gap is part of the speech.
        first = np.searchsorted(times, spoken_until) if start - spoken_until < 0.1 else span.start
        speech[first : span.stop], spoken_until = UNKNOWN if label == ANY_CONSONANT else 1, end
        if is_vowel(label) and phone_class(label):
            lax, short = phone_class(label) in ("ə", "ʌ", "ɪ"), end - start < 0.07
            rows["reduced"][span] = 0 if not lax else 1 if short or label == "ə" else UNKNOWN


def _label_vowels(rows: np.ndarray, times: np.ndarray, scene: Scene) -> None:
    band = listen(scene.clean).frames["band"]
    band = np.interp(times, frame_times(len(rows), BAND_ONLY.delay), band)
    vowels = (phone for phone in scene.phones if is_vowel(phone[2]))
    for number, (start, end, _) in enumerate(vowels, 1):
        first, stop = np.searchsorted(times, [start, end])
        if first == stop:
            continue
        span = slice(first, min(stop, first + 50))
        best = min((start + end) / 2 - EARLY, start + LATEST)
        spread = np.clip((end - start) / 4, 0.012, 0.03)
        near = np.exp(-0.5 * ((times[span] - best) / spread) ** 2)
        # Aligned boundaries are rough. The band's energy says where the mouth really was open.
        # And where a long vowel is in doubt, a late landmark is far better than a wrong one.
        merit = near + np.where(times[span] > best, np.clip(end - start - 0.1, 0.02, 0.15), 0.02)
        merit *= 10 ** ((band[span] - band[span].max()) / 30)
        rows["vowel"][span], rows["merit"][span] = number, np.ceil(255 * merit / merit.max())


def _label_consonants(rows: np.ndarray, times: np.ndarray, scene: Scene) -> None:
    rows["consonants_known"] = rows["known"]
    for start, end, label in scene.phones:
        rows["later_phone"][slice(*np.searchsorted(times, [start, end]))] = _class_number(label)
        if label in UNSCORED:
            rows["consonants_known"][slice(*np.searchsorted(times, [start - 0.03, end + 0.03]))] = 0
    for kind, start, end, phone in consonant_marks(scene.phones):
        # A long glide is marked before its middle, which is not known until it has ended.
        centre = min((start + end) / 2, start + 0.08)
        spread = np.clip((end - start) / 4, 0.016, 0.025) if kind == "G" else 0.012
        span, k = (
            slice(*np.searchsorted(times, [centre - 0.06, centre + 0.06])),
            CONSONANT_KINDS.index(kind),
        )
        height = (255 * np.exp(-0.5 * ((times[span] - centre) / spread) ** 2)).astype(np.uint8)
        higher = height > rows["marks"][span, k]
        rows["marks"][span, k][higher] = height[higher]
        rows["marked_phone"][span, k][higher] = _class_number(phone)
