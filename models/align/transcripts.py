"""Speech in other languages than English, with the phones that espeak-ng reads in its text."""

import csv
import gzip
import re
import subprocess
import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from models import corpora
from models.phones import is_vowel, phone_class

_VOICES = {"zh-CN": "cmn-latn-pinyin", "zh-TW": "cmn-latn-pinyin", "zh-HK": "yue"}
_MISREAD = ("ar", "th")  # espeak-ng loses their vowels
TUNING_LANGUAGES = ("eu", "id", "lv")
_PROMPTS = {"it": "it_IT_m_Carlo", "ru": "ru_RU_f_IvrvoiceRU"}
_AS_GLIDE = {"i": "j", "ɪ": "j", "u": "w", "ʊ": "w"}


class Transcript(NamedTuple):
    path: Path
    speaker: str
    part: corpora.Part
    labels: list[str]


def common_voice() -> Iterator[Transcript]:
    """A speaker's name is language/number/sex."""
    folder = corpora.data_folder() / "common-voice"
    with (folder / "sentences.csv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table) if row["language"] not in _MISREAD]
    for row in rows:
        language, speaker = row["language"], "{language}/{speaker}/{sex}".format(**row)
        tune = language in TUNING_LANGUAGES or zlib.crc32(speaker.encode()) % 16 == 0
        if labels := pronounce(row["text"], _VOICES.get(language, language.split("-")[0])):
            yield Transcript(folder / row["file"], speaker, "tune" if tune else "train", labels)


def prompts() -> Iterator[Transcript]:
    """Asterisk's telephone prompts of one or two words, from Debian's packages."""
    share = corpora.debian_folder()
    for language, speaker in _PROMPTS.items():
        listing = share / f"doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz"
        lines = gzip.decompress(listing.read_bytes()).decode("utf-8-sig")
        found: list[Transcript] = []
        inputs, outputs = [], []
        for name, text in dict(
            re.findall(r"^([\w/-]+): *(\w+(?: \w+)?)\.?\s*$", lines, re.M)
        ).items():
            source = share / f"asterisk/sounds/{speaker}/{name}.g722"
            target = corpora.cache_folder() / f"prompts/{language}-{name.replace('/', '-')}.wav"
            if source.exists() and (labels := pronounce(text, language)):
                inputs += ["-i", str(source)]
                outputs += ["-map", str(len(found)), str(target)]
                found.append(Transcript(target, speaker, "train", labels))
        target.parent.mkdir(exist_ok=True)
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *inputs, *outputs], check=True)
        yield from found


def pronounce(text: str, voice: str) -> list[str]:
    """IPA phones, or none where espeak-ng lacks the language or falls back on another."""
    command = ["espeak-ng", "-q", "--ipa", "--sep=_", "-v", voice]
    ipa = subprocess.run(command, input=text, capture_output=True, text=True).stdout
    if "(" in ipa:
        return []
    labels = [label for word in ipa.split() for label in _word(word.split("_"), voice)]
    # A doubled phone is one long one.
    return [next(same) for _, same in groupby(labels, phone_class)]


def _word(tokens: list[str], voice: str) -> Iterator[str]:
    # Tones are digits, but for the third, which comes out as the letter ɜ.
    plain = [re.sub(r"[ˈˌ\d.\-+\[\"]|(?<=[^ˈˌ])ɜ", "", token) for token in tokens]
    for at, (token, label) in enumerate(zip(tokens, plain, strict=True)):
        beside = plain[max(at - 1, 0) : at] + plain[at + 1 : at + 2]
        if "\u0329" in label:  # a syllabic consonant
            yield from ("ə", label[0])
        elif len(label) > 1 and label[0] in "jiuw" and label[1] != label[0] and is_vowel(label[1:]):
            yield from (_AS_GLIDE.get(label[0], label[0]), label[1:])
        elif label in _AS_GLIDE and token == label and any(map(is_vowel, beside)):
            yield _AS_GLIDE[label]
        elif label == "ð" and voice != "cy":  # an approximant in Iberia
            yield "ɣ"
        elif label == "i̪" or (label == "y" and voice == "ru"):
            yield "ɨ"
        elif phone_class(label):
            yield label
