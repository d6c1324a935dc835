"""The reference formants, the feature detectors and the lexicon, in that order."""

import numpy as np

from models.laff import references
from models.laff.cut_words import CutWord
from models.laff.lexicon_training import Words, fit_lexicon
from models.laff.listening import heard
from models.laff.streams import Pool
from models.laff.training import fit
from models.provenance import Run

_DETECTOR_STEPS, _LEXICON_STEPS = 3200, 3000


def reference_formants(run: Run) -> dict[str, dict[str, object]]:
    return references.measure(heard(run, "readers") + heard(run, "languages"))


def detectors(run: Run) -> dict[str, np.ndarray]:
    pools = [
        Pool(heard(run, "words"), streams=16, running=False),
        Pool(heard(run, "readers"), streams=19, running=True),
        # The /hVd/ talkers raise [æ] and front [ɑ]. These show the usual ones, said alone.
        Pool(heard(run, "cut readers"), streams=7, running=False),
        # Learners often say another vowel than the dictionary's, but children's sentences are here.
        Pool(heard(run, "learners"), streams=1, running=True),
        Pool(heard(run, "languages"), streams=23, running=True, evenness=0.3),
        Pool(heard(run, "cut languages"), streams=21, running=False, evenness=0.3),
        Pool(heard(run, "held"), streams=4, running=False),
        # Formants that come without other cues are to be read as the IPA's chart has them.
        Pool(heard(run, "synthetic"), streams=9, running=False, bare=0.5),
    ]
    return fit(np.random.default_rng(run.seed), pools, round(run.scale * _DETECTOR_STEPS))


def lexicon(run: Run) -> dict[str, np.ndarray]:
    def words(*kinds: str) -> list[CutWord]:
        found = (word for kind in kinds for one in heard(run, kind) for word in one.recordings)
        return [word for word in found if isinstance(word, CutWord)]

    rng = np.random.default_rng(run.seed)
    groups = [words("cut readers", "cut learners", "cut vowels"), words("cut languages")]
    return fit_lexicon(rng, Words(rng, groups), round(run.scale * _LEXICON_STEPS))
