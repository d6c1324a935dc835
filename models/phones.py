"""The phones that training tells apart, in IPA, and what each is made of."""

import unicodedata
from functools import cache

PAUSE = "sil"
ANY_VOWEL, ANY_CONSONANT = "vowel", "consonant"  # labels that name no one phone
NASAL, UNRELEASED = "\u0303", "\u031a"

_DIPHTHONGS = ["eɪ", "oʊ", "aɪ", "aʊ", "ɔɪ"]
VOWELS = [*"iɪeɛæaɑɔoʊuʌəyøœɨɯɝ", *(vowel + NASAL for vowel in "ɑɛɔ"), *_DIPHTHONGS]
STOPS = list("ptkbdɡ")
AFFRICATES = {"tʃ": ("t", "ʃ"), "dʒ": ("d", "ʒ"), "ts": ("t", "s"), "dz": ("d", "z")}
FRICATIVES = ["f", "v", "θ", "ð", "s", "z", "ʃ", "ʒ", "x"]
NASALS = ["m", "n", "ɲ", "ŋ"]
GLIDES = ["w", "j", "ɹ", "l"]
# Each of these is a fricative, a glide or a brief closure, by language and by chance.
VARIABLE = ["h", "r", "ʁ", "ɣ", "ʋ"]
CLASSES = [PAUSE, *VOWELS, *STOPS, *AFFRICATES, *FRICATIVES, *NASALS, *GLIDES, *VARIABLE]


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


FROM_ARPABET = _pairs(
    "iy:i ih:ɪ eh:ɛ ey:eɪ ae:æ aa:ɑ aw:aʊ ay:aɪ ah:ʌ ao:ɔ oy:ɔɪ ow:oʊ uh:ʊ uw:u er:ɝ ch:tʃ jh:dʒ "
    "dh:ð th:θ sh:ʃ zh:ʒ g:ɡ hh:h ng:ŋ r:ɹ y:j"
)
NEAREST_ENGLISH = _pairs(
    "e:eɪ a:ɑ o:oʊ ə:ʌ y:u ø:ʊ œ:ʌ ɨ:ɪ ɯ:ʊ ɑ̃:ɑ ɛ̃:æ ɔ̃:oʊ ts:tʃ dz:dʒ x:h ɲ:n r:d ʁ:h ɣ:ɡ ʋ:v"
)
_ALIKE = _pairs(
    "ɐ:ʌ ɒ:ɑ ɵ:ə ɘ:ə ɜ:ə ɤ:ɯ ʉ:ɨ ʏ:y ɶ:a ɚ:ɝ A:ɑ g:ɡ c:k q:k ɟ:ɡ ʈ:t ɖ:d ɗ:d ɓ:b tɕ:tʃ dʑ:dʒ tS:tʃ "
    "dZ:dʒ ɕ:ʃ ʂ:ʃ S:ʃ ʑ:ʒ ʐ:ʒ Z:ʒ ç:x χ:x ɬ:ʃ ħ:h ɦ:h ɸ:f β:ʋ ʝ:j ɥ:j ɳ:n ɱ:m ɴ:ŋ N:ŋ ɫ:l ɭ:l ʎ:l "
    "ɻ:ɹ ɾ:r ɽ:r ʀ:ʁ ʕ:ɣ ai:aɪ au:aʊ aɨ:aɪ ɑɨ:aɪ æi:aɪ ɑu:aʊ ei:eɪ ɛɪ:eɪ ɛi:eɪ əɪ:eɪ əɨ:eɪ ou:oʊ "
    "oi:ɔɪ oɪ:ɔɪ ɔɨ:ɔɪ"
)
_NASALIZED = _pairs("a:ɑ̃ ɑ:ɑ̃ ʌ:ɑ̃ ə:ɑ̃ ɔ:ɔ̃ o:ɔ̃ u:ɔ̃ ʊ:ɔ̃")

# The vowels that are + and those that are -. One in neither list teaches nothing.
VOWEL_FEATURES = {
    "high": ("i ɪ ʊ u y ɨ ɯ", "e ɛ æ a ɑ ɔ o ʌ ø œ ɑ̃ ɛ̃ ɔ̃ eɪ oʊ aɪ aʊ"),
    "low": ("æ a ɑ ɑ̃ aɪ aʊ", "i ɪ e o ʊ u y ø ɨ ɯ ɛ eɪ oʊ"),
    "back": ("ɑ ɔ o ʊ u ɯ ɑ̃ ɔ̃ oʊ", "i ɪ e ɛ æ y ø œ ɛ̃ eɪ"),
    "round": ("ɔ o ʊ u y ø œ ɔ̃ oʊ", "i ɪ e ɛ æ a ɑ ʌ ɨ ɯ ɛ̃ eɪ aɪ"),
    "tense": ("i y u e ø o eɪ oʊ", "ɪ ʊ ɛ œ ɔ ʌ"),
    "rhotic": ("ɝ", " ".join(vowel for vowel in VOWELS if vowel != "ɝ")),
    "nasal": ("ɑ̃ ɛ̃ ɔ̃", " ".join(vowel for vowel in VOWELS if NASAL not in vowel)),
}
# The consonants that are +. The others are -.
CONSONANT_FEATURES = {
    "voiced": "b d ɡ v ð z ʒ m n ɲ ŋ w j ɹ l",
    "strident": "s z ʃ ʒ",
    "labial": "p b f v m w",
    "coronal": "t d θ ð s z ʃ ʒ n ɲ ɹ l",
    "dorsal": "k ɡ x ŋ j",
    "lateral": "l",
    "rhotic": "ɹ",
}


@cache
def phone_class(label: str) -> str | None:
    """The one of CLASSES that an IPA phone is nearest to, whatever its diacritics."""
    if label in CLASSES:
        return label
    if label in (ANY_VOWEL, ANY_CONSONANT):
        return None
    marked = unicodedata.normalize("NFD", label.replace("ç", "x"))
    plain = "".join(c for c in marked if unicodedata.category(c) in ("Ll", "Lu", "Lo"))
    for name in (plain, plain[:2], plain[:1]):
        if (name := _ALIKE.get(name, name)) in CLASSES:
            return _NASALIZED.get(name[0], "ɛ̃") if NASAL in marked and name in VOWELS else name
    return None


def is_vowel(label: str) -> bool:
    return label == ANY_VOWEL or phone_class(label) in VOWELS
