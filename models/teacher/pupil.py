"""Labels from the shipped phones' branch, for the small recipes that follow the front end's.

It takes minutes and no download. Its labels have not been scored against the teacher's.
"""

import numpy as np
from tqdm import tqdm

from models import corpora
from models.cache import stage
from models.corpora import RATE, Part, Utterance
from models.provenance import digest
from models.teacher.alignment import Aligner
from models.teacher.boundaries import sharpen, spectra
from models.teacher.transcripts import transcripts
from rtfront.analysis.landmarks.detectors import WEIGHTS
from rtfront.analysis.words.hearing import Hearing

_WEIGHTS = WEIGHTS / "phones.npz"
_WORST = 0.1  # the share that is dropped, as misread, badly recorded or wrongly pronounced


def aligned(corpus: str, part: Part) -> list[Utterance]:
    """As `labels.aligned`. A corpus that has texts gives only the recordings with one."""
    return _aligned(corpus, part, digest(_WEIGHTS.read_bytes()))


@stage
def _aligned(corpus: str, part: Part, weights: str) -> list[Utterance]:
    with np.load(_WEIGHTS) as counted:
        aligner = Aligner(np.exp(counted["prior"]), counted["follows"])
    recordings = [one for one in transcripts(corpus) if one.part == part]
    told, fitted = [one for one in recordings if one.words], []
    for path, speaker, _, words in tqdm(told or recordings, corpus, mininterval=20):
        samples = corpora.read(path)
        phones, fit = aligner.align(np.concatenate(list(Hearing(RATE).all([samples]))), words)
        if fit > -np.inf:
            fitted.append((fit, Utterance(path, speaker, sharpen(phones, spectra(samples)))))
    least = np.quantile([fit for fit, _ in fitted], _WORST) if fitted else 0
    return [utterance for fit, utterance in fitted if fit >= least]
