"""The records that analysis returns. Times are seconds from the stream's first sample."""

from dataclasses import dataclass
from typing import Literal

VisemeName = Literal[
    "sil", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR", "aa", "E", "ih", "oh", "ou"
]
# A stop's, a fricative's and a nasal's closure and release, and a glide or liquid.
ConsonantKind = Literal["Sc", "Sr", "Fc", "Fr", "Nc", "Nr", "G"]


@dataclass(frozen=True, slots=True)
class Formants:
    """The measurements of one stretch of a vowel.

    Frequencies are in Hz. `f0` is None where the sound is unvoiced. A formant above the band that
    was recorded is None, and so are its uncertainty, bandwidth and slope.
    """

    f0: float | None
    f1: float | None
    f2: float | None
    f3: float | None
    f4: float | None
    # About two thirds of errors are within the uncertainty.
    f1_uncertainty: float | None = None
    f2_uncertainty: float | None = None
    f3_uncertainty: float | None = None
    f4_uncertainty: float | None = None
    # Bandwidths.
    b1: float | None = None
    b2: float | None = None
    b3: float | None = None
    b4: float | None = None
    # Hz a second.
    f1_slope: float | None = None
    f2_slope: float | None = None
    f3_slope: float | None = None
    # RMS, in dB relative to full scale.
    level: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Landmark(Formants):
    """One vowel, with the measurements of the sound at `time`."""

    time: float
    # Seconds of audio that had to arrive before it could fire.
    decided_at: float
    # The probability that this is a vowel's landmark.
    confidence: float
    # When the vowel began.
    onset: float | None = None
    # A cue for `FeatureDetector`: what the landmark network hears of the vowel's features.
    quality: tuple[float, ...] | None = None


@dataclass(frozen=True, slots=True)
class Consonant:
    """A consonant's closure or release, or the narrowest moment of a glide or liquid."""

    kind: ConsonantKind
    time: float
    # Seconds of audio that had to arrive before it could fire.
    decided_at: float
    # The probability that there is a landmark of this kind here.
    confidence: float
    # The probability of +, where + and - are equally likely beforehand.
    voiced: float
    strident: float
    labial: float
    coronal: float
    dorsal: float
    lateral: float
    rhotic: float
    # Of a release: the `time` of its closure, if that was marked.
    closure_time: float | None = None
    # One more feature: + at the lips, the teeth or the gums. Messages of 0.2 don't have it.
    anterior: float | None = None


@dataclass(frozen=True, slots=True)
class Frame:
    """What the sound is like at one moment. Frames come every 10 ms, with or without speech."""

    time: float
    # RMS, in dB relative to full scale.
    level: float
    # The probability that someone is speaking.
    speech: float
    # None where the sound is unvoiced.
    f0: float | None = None
    # None outside vowels, glides and liquids, and above the band that was recorded.
    f1: float | None = None
    f2: float | None = None
    f3: float | None = None
    f4: float | None = None
    f1_uncertainty: float | None = None
    f2_uncertainty: float | None = None
    f3_uncertainty: float | None = None
    f4_uncertainty: float | None = None


@dataclass(frozen=True, slots=True)
class TrackPoint:
    """F0 and the formants at one moment of a vowel. Points come every 10 ms while it lasts."""

    time: float
    # The `time` of the vowel's landmark.
    landmark_time: float
    f0: float | None
    f1: float | None
    f2: float | None
    f3: float | None
    f4: float | None


@dataclass(frozen=True, slots=True)
class VowelEnd:
    """Closes a vowel's track."""

    time: float
    landmark_time: float
    duration: float
    onset: float | None = None
    # Of the vowel's middle.
    f0: float | None = None
    f1: float | None = None
    f2: float | None = None
    f3: float | None = None
    f4: float | None = None
    # At a fifth of the way through the vowel, and at four fifths.
    f1_start: float | None = None
    f2_start: float | None = None
    f3_start: float | None = None
    f1_end: float | None = None
    f2_end: float | None = None
    f3_end: float | None = None
    # As a landmark's, over the whole vowel.
    quality: tuple[float, ...] | None = None


@dataclass(frozen=True, slots=True)
class SpeechStart:
    """Someone has begun to speak. A `SpeechEnd` comes before the next one."""

    time: float
    # Seconds of audio that had to arrive before it could fire.
    decided_at: float


@dataclass(frozen=True, slots=True)
class SpeechEnd:
    """A pause has begun, or the sound has ended."""

    time: float
    decided_at: float
    # Since its `SpeechStart`.
    duration: float


@dataclass(frozen=True, slots=True)
class Spectrum:
    """What the detector saw in one 10 ms frame, for displays."""

    time: float
    # The 300-900 Hz energy, in dB relative to full scale.
    band: float
    # The contour whose peaks are the candidate landmarks, in dB.
    contour: float
    # One byte for each 62.5 Hz from 0 to 8 kHz: 0 is -120 dB of full scale, and a step is 0.5 dB.
    bins: bytes


@dataclass(frozen=True, slots=True)
class Phone:
    """One speech sound, from its start to its end."""

    start: float
    end: float
    # Seconds of audio that had to arrive before it could be told.
    decided_at: float
    ipa: str
    # The nearest English phone, in lower case.
    arpabet: str
    # The probability that this phone was said here.
    confidence: float
    # In a word: how well it was said, from 0 to 1, and the IPA of what it sounded most like.
    score: float | None = None
    heard: str | None = None
    # In a word: as its dictionary spells it, with any stress, such as "AH0".
    label: str | None = None
    # Outside a word, of a stop or an affricate: as in `Stop`.
    release: float | None = None
    lag: float | None = None
    lead: float | None = None
    vot: float | None = None
    closure: float | None = None
    # Outside a word, of a stop's burst or of frication, up to 8 kHz: as in `Moments`.
    centre_of_gravity: float | None = None
    spread: float | None = None
    skewness: float | None = None
    kurtosis: float | None = None


@dataclass(frozen=True, slots=True)
class Viseme:
    """The shape that the mouth has from `time` on, until the next one."""

    time: float
    # Seconds of audio that had to arrive before it could be told.
    decided_at: float
    name: VisemeName


@dataclass(frozen=True, slots=True)
class Word:
    """A word of a transcript, or a word or phrase that was listened for."""

    # As it was given, without the punctuation around it.
    text: str
    # None, with no phones, for a transcript's word that was not said.
    start: float | None
    end: float | None
    # The probability that it was said here.
    confidence: float
    phones: tuple[Phone, ...] = ()
    # Of a word that was listened for: the seconds of audio that had to arrive before it could fire.
    decided_at: float | None = None
    # Whether no dictionary had it, so that its phones come from its spelling.
    guessed: bool = False


Event = (
    Landmark
    | Consonant
    | Phone
    | Viseme
    | Word
    | Frame
    | TrackPoint
    | VowelEnd
    | SpeechStart
    | SpeechEnd
    | Spectrum
)
