"""What the page is told once, so that it retypes nothing that Python knows."""

import msgspec

from rtfront.analysis.laff.features import NAMES
from rtfront.analysis.phones.inventories import CODES, Inventory, inventory
from rtfront.analysis.practice import targets
from rtfront.analysis.practice.voices import GROUPS
from rtfront.analysis.practice.weak_vowels import REACH_SECONDS
from rtfront.edges.displays.web.messages import (
    LARGEST_FILE,
    LARGEST_LOCAL_FILE,
    MOST_JUDGED,
    MOST_RIVALS,
)
from rtfront.edges.displays.web.sayings import LONGEST_PAUSE
from rtfront.edges.pronouncing import pronounce

_MEANINGS = {
    "high": "tongue raised",
    "low": "tongue lowered",
    "back": "tongue back",
    "round": "lips rounded",
    "tense": "firm, not lax",
    "rhotic": "sounds like r",
    "nasal": "in the nose",
}


def reference_json(given: Inventory | None, host: bool) -> bytes:
    languages = {_code(each): each for each in (*map(inventory, CODES), given) if each}
    return msgspec.json.encode(
        {
            "host": host,
            "languages": {code: _language(each) for code, each in languages.items()},
            "default": inventory().code,
            "given": given and _code(given),
            "spoken": _spoken(),
            "mostRivals": MOST_RIVALS,
            "longestPause": LONGEST_PAUSE,
            "features": [{"name": name, "meaning": _MEANINGS[name]} for name in (*NAMES, "nasal")],
            "ring": targets.RING,
            "tightRing": targets.TIGHT_RING,
            "f3Bark": targets.F3_BARK,
            "pitches": targets.PITCHES,
            "pitchSemitones": targets.PITCH_SEMITONES,
            "weakReach": REACH_SECONDS,
            "mostJudged": MOST_JUDGED,
            "largestFile": LARGEST_LOCAL_FILE if host else LARGEST_FILE,
        }
    )


def _spoken() -> dict[str, str]:
    """Each name once, under its shortest code."""
    # A language's plain code comes with the name of any of its regions.
    names = {
        code: name if "-" in code else name.partition(" (")[0]
        for code, name in pronounce.languages().items()
    }
    codes = {names[code]: code for code in sorted(names, key=len, reverse=True)}
    return {code: name for name, code in sorted(codes.items())}


def _code(language: Inventory) -> str:
    """What `inventory` takes to give it again."""
    return language.code or ",".join(vowel.arpabet or vowel.ipa for vowel in language.vowels)


def _language(language: Inventory) -> dict[str, object]:
    vowels = [
        {"ipa": v.ipa, "word": v.word, "rhotic": v.sound.rhotic, "nasal": v.sound.nasal}
        | {group: getattr(v, group) for group in GROUPS}
        for v in language.vowels
    ]
    spoken = (language.code or "en").partition("-")[0]
    return {"name": language.name, "source": language.source, "spoken": spoken, "vowels": vowels}
