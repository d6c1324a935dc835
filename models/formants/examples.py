"""Degrades clips, cuts windows from them, and describes those with the code that runs live."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from models import acoustics, corpora
from models.acoustics import Rng, log_uniform
from models.cache import stage
from models.corpora import Part
from models.formants import open_speech, synthetic, vtr
from models.formants.clips import Clip, speed_up, word_clip
from models.formants.degrading import Degrader
from models.formants.praat_tracks import AMOUNTS
from models.provenance import Run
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

    inside = firsts[:, None] + np.arange(span)
    tracks, place = clip.formants[inside], (np.arange(span) + 0.5) / span - 0.5
    weights = (1 - 3 * place**2)[:, None] / np.sum(1 - 3 * place**2)
    known = np.sum(np.isfinite(tracks) * weights, axis=1)
    formants = np.nansum(tracks * weights, axis=1) / np.where(known > 0.6, known, np.nan)
    change = np.einsum("nfk,f->nk", np.log(tracks), place / (place @ place))
    out_of_band = np.where(np.isnan(formants) & (clip.top < 5000), np.nan, formants > clip.top)
    hidden = np.where(out_of_band == 1, np.nan, 1)
    voiced = np.sign(clip.f0[firsts + span // 2])
    labels = {
        "formants": formants * hidden,
        "bandwidths": hidden * (np.nan if clip.bandwidths is None else clip.bandwidths),
        "change": (change * hidden)[:, :3],
        "flags": np.column_stack([voiced, out_of_band[:, 2:]]),
    }
    return {"windows": windows} | {k: v.astype("f4") for k, v in labels.items()}


def _synthetic(rng: Rng, degrade: Degrader, speech: list[Clip], count: int) -> Iterator[Clip]:
    voices = synthetic.voiced_stretches(speech)
    for _ in range(count):
        # A nasal vowel's murmur passes for F1 unless the network has met many.
        nasal, extreme = rng.random() < 0.17, rng.random() < 0.1
        pitch = log_uniform(rng, *((40, 70), (350, 1150))[rng.random() < 0.75]) if extreme else None
        clip = synthetic.synthetic_clip(rng, [] if extreme else voices, nasal, pitch)
        # Between a high voice's harmonics, the F1 and F2 of an [o] or [u] look like one formant.
        merged = (clip.f0 > 220) & (clip.formants[:, 1] - clip.formants[:, 0] < 600)
        clip = replace(clip, interest=clip.interest * np.where(merged, 2.5, 1))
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


def of_domain(rng: Rng, domain: int, clips: Iterable[Clip], share: float) -> list[Examples]:
    """The windows of each length."""
    by_length = defaultdict(list)
    for clip in tqdm(clips, DOMAINS[domain], unit=" clips", mininterval=10):
        cuts = cut(rng, clip, share)
        count, length = cuts["windows"].shape
        by_length[length].append(cuts | {"domain": np.full(count, domain)})
    return [join(cuts) for cuts in by_length.values()]


def described(cuts: Iterable[Examples], version: str = FEATURE_VERSION) -> Examples:
    """With features and poles in place of the windows."""

    def one_length(windows: np.ndarray, **labels: np.ndarray) -> Examples:
        features, poles, _ = extractor(version).describe(windows)
        return {"features": features, "poles": poles} | labels

    return join(one_length(**examples) for examples in cuts)


@stage
def one_round(part: Part, run: Run, number: int, vtr_folder: Path | None) -> Examples:
    """Windows of every domain. Each number gives other voices and acoustics."""
    rng = np.random.default_rng([run.seed, number, part == "train"])
    degrade = Degrader(rng, part)
    utterances = [clip for corpus in AMOUNTS for clip in open_speech.labelled(corpus, part)]
    speech = [piece for clip in utterances for piece in _pieces(clip)]
    words = [word_clip(word) for word in corpora.hillenbrand(part)]
    sources = [
        (_synthetic(rng, degrade, utterances, 9000 if part == "train" else 1500), 0.25),
        (_varied(rng, degrade, speech, 1), 0.25),
        (_varied(rng, degrade, words, 12), 0.1),
    ]
    if vtr_folder:
        sources.append((_varied(rng, degrade, vtr.clips(vtr_folder, held_out=False), 2), 0.2))
    return described(
        cuts
        for domain, (clips, share) in enumerate(sources)
        for cuts in of_domain(rng, domain, (c for c in clips if rng.random() < run.scale), share)
    )
