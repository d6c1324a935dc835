"""The verdict on a recording of a word or a sentence."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rtfront.analysis.practice.assessment import Assessment, assess_samples
from rtfront.analysis.sound.samples import check_rate
from rtfront.analysis.words.script import read_script
from rtfront.edges.audio.sound import PathOrSamples, open_speech
from rtfront.edges.pronouncing.pronounce import OwnDictionary, open_dictionary
from rtfront.errors import InputError

_LONGEST_SECONDS = 60


def assess(
    source: PathOrSamples,
    sample_rate: int | None = None,
    *,
    text: str,
    language: str = "en",
    dictionary: OwnDictionary = None,
    rivals: Iterable[str] = (),
) -> Assessment:
    """How well `text` was said, sound by sound, with advice. The rest is as for `align`.

    Args:
        rivals: texts that it must be told from, such as the other word of a minimal pair.
    """
    texts = [text, rivals] if isinstance(rivals, str) else [text, *rivals]
    opened = open_dictionary(language, dictionary)
    script, *others = (read_script(each, opened) for each in texts)
    with open_speech(source, sample_rate) as (blocks, rate):
        kept, frames = [], 0
        for block in blocks:
            kept.append(np.atleast_1d(block))
            if (frames := frames + len(kept[-1])) > _LONGEST_SECONDS * check_rate(rate):
                raise InputError(
                    f"the sound lasts over {_LONGEST_SECONDS} s; cut out the one word or sentence, "
                    "or score a longer text with align"
                )
        samples = np.concatenate(kept) if kept else np.zeros(0)
        return replace(assess_samples(samples, rate, script, language, others), text=text)
