"""Who the detectors hear, and which vowel each label stands for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from models import corpora
from models.acoustics import Rng
from models.corpora import Part, Phone, Utterance
from models.laff import chart_vowels
from models.laff.hearing import Heard, Setting
from rtfront import InputError
from rtfront.analysis.laff.vowel_chart import ARPABET, VowelSound, english_vowel, ipa_vowel

WORDS = "hillenbrand"
ENGLISH, SYNTHETIC = "en", "chart"
# The aligner's dictionary spells reduced vowels as "ah" and "ih" too, so length has to tell.
_LONGEST_SCHWA, _SHORTEST = 0.055, {"ah": 0.075, "ih": 0.055}


@dataclass(frozen=True)
class Speaker:
    """One voice in one setting. English phones are in ARPABET, and the rest in IPA."""

    language: str
    recordings: list[Heard]

    def sound(self, phone: Phone | None) -> VowelSound | None:
        """None for what is no vowel, or no sure one."""
        if phone is None:
            return None
        start, end, label = phone
        if self.language == ENGLISH:
            if label == "ah" and end - start <= _LONGEST_SCHWA:
                return english_vowel("ax")
            sure = label in ARPABET and end - start >= _SHORTEST.get(label, 0)
            return english_vowel(label) if sure else None
        try:
            return ipa_vowel(label)
        except InputError:
            return None


def by_speaker(utterances: Iterable[Utterance], most: int | None = None) -> list[list[Utterance]]:
    """Up to `most` labelled recordings of each speaker."""
    grouped = defaultdict(list)
    for utterance in utterances:
        if utterance.phones:
            grouped[utterance.speaker].append(utterance)
    return [group[:: -(-len(group) // (most or len(group)))] for group in grouped.values()]


def english(corpus: str, part: Part, most: int | None = None) -> list[list[Utterance]]:
    """The test part of any sentences is TIMIT's."""
    if corpus == WORDS:
        return by_speaker(corpora.hillenbrand(part), most)
    return by_speaker(corpora.timit() if part == "test" else corpora.sentences(corpus, part), most)


def hear(language: str, utterances: list[Utterance], setting: Setting) -> Speaker:
    return Speaker(language, [setting.hear(corpora.read(u.path), u.phones) for u in utterances])


def synthetic(rng: Rng, setting: Setting) -> Speaker:
    return Speaker(SYNTHETIC, [setting.hear(*chart_vowels.speaker(rng, 16))])
