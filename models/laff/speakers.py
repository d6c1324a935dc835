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
from models.teacher.pupil import aligned
from rtfront import InputError
from rtfront.analysis.phones.table import PAUSE
from rtfront.analysis.phones.vowel_chart import ARPABET, VowelSound, english_vowel, ipa_vowel

WORDS = "hillenbrand"
# In place of a language: the chart's synthetic vowels, and English whose labels are what was said.
ENGLISH, SYNTHETIC, TRANSCRIBED = "en", "chart", "arpabet"
_AS_ARPABET = {ipa: name for name, ipa in ARPABET.items()}
# In seconds. Dictionaries spell some reduced vowels as these too, so length has to tell.
_SHORTEST = {"ah": 0.06, "ih": 0.055}
_LONG = 0.1
# The labels are broad, and from espeak-ng. These are each language's own vowels for them: two where
# the second is the long one, and ? where the label can't be trusted.
_RESPELLINGS = {
    "ca": "ʌ:ə ʊ:u",
    "cs": "e:ɛ/ɛː i:ɪ/iː a:a/aː u:u/uː",
    "de": "ɑ:aː a:a/aː i:iː e:eː o:oː u:uː y:ʏ/yː ø:øː ə:? ɔɪ:ɔʏ",
    "es": "ɛ:e",
    "et": "ə:ɤ ɪ:i ʊ:u ɛ:e ɑ:a",
    "fi": "a:ɑ ɪ:i",
    "hu": "ɑ:ɒ",
    "it": "ɪ:i ʊ:u",
    "ky": "o:?",
    "lt": "e:ɛ/eː u:ʊ/uː i:ɪ/iː",
    "nl": "a:aː e:eː o:oː ø:øː ə:ə/? eɪ:ɛi œ:œy ʌ:ʌu",
    "pt": "ɨ:? ʊ:u eɪ:? ɑ:a ʌ:ɐ ɑ̃:ɐ̃ ɛ̃:? ɔ̃:õ",
    "ru": "ʌ:ɐ ɑ:a ɛ:e ə:?",
    "sv": "ɨ:ʉː ə:?",
    "tr": "ɪ:i ʊ:u ɛ:e ɔ:o ø:œ",
    "tt": "ɯ:ɤ e:? œ:? o:?",
    "zh": "ɑ:a ə:ɤ aɪ:ai aʊ:au eɪ:ei oʊ:ou",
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
            return _foreign_vowel(self.language, str(label), bool(end - start >= _LONG))
        name = _AS_ARPABET.get(label, label)
        sure = name in ARPABET and end - start >= _SHORTEST.get(name, 0)
        return english_vowel(name) if sure else None


@cache
def _foreign_vowel(language: str, label: str, long: bool) -> VowelSound | None:
    respelled = dict(pair.split(":") for pair in _RESPELLINGS.get(language, "").split())
    try:
        return ipa_vowel(respelled.get(label, label).split("/")[-long])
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
    if part == "test":
        return by_speaker(corpora.timit(), most)
    found = [u for u in aligned(corpus, part) if u.speaker.split("/")[0] not in _LEFT_OUT]
    return by_speaker(found, most)


def language_of(utterance: Utterance) -> str:
    """Of one in Common Voice, without its region."""
    return utterance.path.parent.name.split("-")[0]


def hear(language: str, sentences: list[Speech], setting: Setting) -> Speaker:
    recordings = []
    for sentence in sentences:
        start, _, last = sentence.phones[-1]
        end = round((start + 0.1) * RATE) if last == PAUSE else None
        recordings.append(setting.hear(sentence.samples[:end], sentence.phones))
    return Speaker(language, recordings)


def synthetic(rng: Rng, setting: Setting) -> Speaker:
    return Speaker(SYNTHETIC, [setting.hear(*chart_vowels.speaker(rng, 16))])
