"""Degrades clips, cuts windows from them, and describes those with the code that runs live."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from models import acoustics, cache, corpora
from models.acoustics import Rng, log_uniform
from models.corpora import Part
from models.formants import open_speech, synthetic
from models.formants.clips import Clip, speed_up, word_clip
from models.formants.degrading import Degrader
from models.formants.praat_tracks import AMOUNTS
from models.synthesizer import FRAME, random_vowel
from rtfront.analysis.formants.features import FEATURE_VERSION, extractor

# Arrays with a row for each window. NaN marks a label that is not known.
Examples = dict[str, np.ndarray]
DOMAINS = ("synthetic", "open speech", "Hillenbrand", "VTR")
_LENGTHS = np.array([4, 5, 6, 7, 8, 8, 8, 9, 10, 10, 10, 11, 12, 12, 12]) * FRAME


def cut(rng: Rng, clip: Clip, share: float) -> Examples:
    """Windows of one random length, around this share of the clip's frames of usual interest."""
    length = int(rng.choice(_LENGTHS))
    span = length // FRAME
    frames = min(len(clip.f0), len(clip.samples) // FRAME) - span + 1
    firsts = np.flatnonzero(rng.random(frames) < share * clip.interest[span // 2 :][:frames])
    windows = clip.samples[firsts[:, None] * FRAME + np.arange(length)]
    features, poles, voice = extractor(FEATURE_VERSION).describe(windows)

    inside = firsts[:, None] + np.arange(span)
    tracks, place = clip.formants[inside], (np.arange(span) + 0.5) / span - 0.5
    weights = (1 - 3 * place**2)[:, None] / np.sum(1 - 3 * place**2)
    known = np.sum(np.isfinite(tracks) * weights, axis=1)
    formants = np.nansum(tracks * weights, axis=1) / np.where(known > 0.6, known, np.nan)
    change = np.einsum("nfk,f->nk", np.log(tracks), place / (place @ place))
    out_of_band = np.where(np.isnan(formants) & (clip.top < 5000), np.nan, formants > clip.top)
    hidden = np.where(out_of_band == 1, np.nan, 1)
    # An F0 that the kernel got wrong is better reported as none.
    f0 = clip.f0[firsts + span // 2]
    voiced = np.where(np.isnan(f0), np.nan, np.abs(voice[:, 0] - f0) < 0.2 * f0)
    labels = {
        "formants": formants * hidden,
        "bandwidths": hidden * (np.nan if clip.bandwidths is None else clip.bandwidths),
        "change": (change * hidden)[:, :3],
        "flags": np.column_stack([voiced, out_of_band[:, 2:]]),
    }
    return {"features": features, "poles": poles} | {k: v.astype("f4") for k, v in labels.items()}


def _synthetic(rng: Rng, degrade: Degrader, speech: list[Clip], count: int) -> Iterator[Clip]:
    voices = synthetic.voiced_stretches(speech)
    for _ in range(count):
        # A nasal vowel's murmur passes for F1 unless the network has met many.
        nasal, extreme = rng.random() < 0.17, rng.random() < 0.1
        pitch = log_uniform(rng, *((40, 70), (350, 1150))[rng.random() < 0.75]) if extreme else None
        clip = synthetic.synthetic_clip(rng, [] if extreme else voices, nasal, pitch)
        if rng.random() < 0.015:  # no vowel at all, so that the uncertainty learns to say so
            noise = degrade.noise(len(clip.samples)).astype(np.float32)
            formants = np.tile(random_vowel(rng), (len(clip.f0), 1))
            clip = Clip(noise, formants, 0 * clip.f0, clip.interest)
        yield degrade(clip) if rng.random() < (0.4 if nasal else 0.62) else clip


def _varied(rng: Rng, degrade: Degrader, clips: list[Clip], passes: int) -> Iterator[Clip]:
    for clip in passes * clips:
        if rng.random() < 0.85:
            clip = speed_up(clip, int(rng.integers(-4, 6)))
        if rng.random() < 0.5:
            clip = replace(clip, samples=-clip.samples)
        if rng.random() < 0.55:
            clip = degrade(clip)
        elif rng.random() < 0.6:  # so that a recording is not known again by its fine detail
            clip = replace(clip, samples=acoustics.colour(rng, clip.samples, rng.uniform(1, 4)))
        yield clip


def _pieces(clip: Clip, frames: int = 200) -> Iterator[Clip]:
    """Each piece gets acoustics of its own."""
    for at in range(0, len(clip.f0) - 60, frames):
        span, samples = slice(at, at + frames), clip.samples[at * FRAME : (at + frames) * FRAME]
        if clip.interest[span].max() > 0.5:
            yield Clip(samples, clip.formants[span], clip.f0[span], clip.interest[span])


def join(parts: Iterable[Examples]) -> Examples:
    parts = list(parts)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def of_domain(rng: Rng, domain: int, clips: Iterable[Clip], share: float) -> Examples:
    progress = tqdm(clips, DOMAINS[domain], unit=" clips", mininterval=10)
    examples = join(cut(rng, clip, share) for clip in progress)
    return examples | {"domain": np.full(len(examples["flags"]), domain)}


def make(part: Part, seed: int) -> Examples:
    """One round of examples of every domain. Each seed gives other voices and acoustics."""
    rng = np.random.default_rng([seed, part == "train"])
    degrade = Degrader(rng, part)
    utterances = [clip for corpus in AMOUNTS for clip in open_speech.labelled(corpus, part)]
    speech = [piece for clip in utterances for piece in _pieces(clip)]
    words = [word_clip(word) for word in corpora.hillenbrand(part)]
    sources = [
        (_synthetic(rng, degrade, utterances, 9000 if part == "train" else 1500), 0.25),
        (_varied(rng, degrade, speech, 1), 0.25),
        (_varied(rng, degrade, words, 5), 0.12),
    ]
    return join(of_domain(rng, domain, *source) for domain, source in enumerate(sources))


def of_vtr(clips: list[Clip], seed: int) -> Examples:
    rng = np.random.default_rng([seed, 2])
    return of_domain(rng, DOMAINS.index("VTR"), _varied(rng, Degrader(rng, "train"), clips, 2), 0.2)


def cached(part: Part, seed: int) -> Examples:
    return cache.cached(
        f"formant-examples-{FEATURE_VERSION}-{part}-{seed}", lambda: make(part, seed)
    )
