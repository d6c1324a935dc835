"""Who the detectors hear, and which vowel each label stands for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from models import corpora
from models.acoustics import Rng
from models.corpora import RATE, Part, Phone, Utterance
from models.laff import chart_vowels
from models.laff.hearing import Heard, Setting
from models.landmarks.speech import Speech
from models.teacher.labels import aligned
from rtfront import InputError
from rtfront.analysis.phones.table import PAUSE
from rtfront.analysis.phones.vowel_chart import ARPABET, VowelSound, english_vowel, ipa_vowel

WORDS = "hillenbrand"
# In place of a language: the chart's synthetic vowels, and English whose labels are what was said.
ENGLISH, SYNTHETIC, TRANSCRIBED = "en", "chart", "arpabet"
_AS_ARPABET = {ipa: name for name, ipa in ARPABET.items()}
# The aligner's dictionary spells reduced vowels as "ah" and "ih" too, so length has to tell.
_LONGEST_SCHWA, _SHORTEST = 0.055, {"ah": 0.075, "ih": 0.055}
# Where espeak-ng's symbol is not the language's usual one. A ? is a label that can't be trusted.
_RESPELLINGS = {
    "ca": "ɐ:ə ʊ:u",
    "cs": "e:ɛ eː:ɛː i:ɪ",
    "de": "ɑː:aː ɑ:a ɜ:ɐ ɔø:ɔʏ y:ʏ",
    "es": "ɛ:e",
    "et": "ɵ:ɤ ɵː:ɤː ɪ:i ʊ:u ɛ:e ɑ:a",
    "fi": "a:ɑ aː:ɑː ɪ:i",
    "fr": "œ̃:ɛ̃",
    "hu": "ɑ:ɒ",
    "it": "ɪ:i ʊ:u",
    "ky": "oe:ø",
    "lt": "e:ɛ ee:eː u:ʊ i:ɪ",
    "nl": "ɵ:ʏ ɛɪ:ɛi ʌʊ:ʌu",
    "pl": "ɔː:ɔ",
    "pt": "ɨ:? ʊ:u eɪ:? ɑ:a",
    "ru": "ʌ:ɐ ɑ:a ɛ:e",
    "sv": "ʉ:ʉː",
    "tr": "ɪ:i ʊ:u ɛ:e ɔ:o ø:œ",
    "tt": "ɯ:ɤ e:? œ:? o:?",
    "zh": "ɑ:a ə:ɤ ɑu:au",
}
# espeak-ng's vowels fit these too loosely, or their speakers learned them as adults.
_LEFT_OUT = ("as", "cv", "cy", "eo", "ga-IE", "ia", "or", "ta", "vi", "zh-HK")


@dataclass(frozen=True)
class Speaker:
    """One voice in one setting."""

    language: str
    recordings: Sequence[Heard]

    def sound(self, phone: Phone | None) -> VowelSound | None:
        """None for what is no vowel, or no sure one."""
        if phone is None:
            return None
        start, end, label = phone
        if self.language == TRANSCRIBED:
            return english_vowel(label) if label in ARPABET else None
        if self.language != ENGLISH:
            return _foreign_vowel(self.language, label)
        name = _AS_ARPABET.get(label, label)
        if name == "ah" and end - start <= _LONGEST_SCHWA:
            return english_vowel("ax")
        sure = name in ARPABET and end - start >= _SHORTEST.get(name, 0)
        return english_vowel(name) if sure else None


@cache
def _foreign_vowel(language: str, label: str) -> VowelSound | None:
    respelled = dict(pair.split(":") for pair in _RESPELLINGS.get(language, "").split())
    try:
        return ipa_vowel(respelled.get(label, label))
    except InputError:
        return None


def by_speaker(utterances: Iterable[Utterance], most: int | None = None) -> list[list[Utterance]]:
    """Up to `most` recordings of each speaker."""
    grouped = defaultdict(list)
    for utterance in utterances:
        grouped[utterance.speaker].append(utterance)
    return [group[:: -(-len(group) // (most or len(group)))] for group in grouped.values()]


def recorded(corpus: str, part: Part, most: int | None = None) -> list[list[Utterance]]:
    """By speaker. The test part of any sentences is TIMIT's."""
    if corpus == WORDS:
        return by_speaker(corpora.hillenbrand(part), most)
    found = corpora.timit() if part == "test" else aligned(corpus, part)
    return by_speaker((u for u in found if u.speaker.split("/")[0] not in _LEFT_OUT), most)


def language_of(corpus: str, utterance: Utterance) -> str:
    """The names of speakers of other languages begin with their code."""
    return utterance.speaker[:2] if corpus in ("common-voice", "prompts") else ENGLISH


def hear(language: str, sentences: list[Speech], setting: Setting) -> Speaker:
    recordings = []
    for sentence in sentences:
        start, _, last = sentence.phones[-1]
        end = round((start + 0.1) * RATE) if last == PAUSE else None
        recordings.append(setting.hear(sentence.samples[:end], sentence.phones))
    return Speaker(language, recordings)


def synthetic(rng: Rng, setting: Setting) -> Speaker:
    return Speaker(SYNTHETIC, [setting.hear(*chart_vowels.speaker(rng, 16))])
