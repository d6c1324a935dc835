"""What the page is told once, so that it retypes nothing that Python knows."""

import msgspec

from rtfront.analysis.phones.inventories import CODES, Inventory, inventory
from rtfront.analysis.practice.targets import RING, TIGHT_RING, Target
from rtfront.analysis.practice.voices import GROUPS
from rtfront.analysis.practice.words import PAUSE
from rtfront.edges.displays.web.messages import FEATURES, LARGEST_TABLE

_MEANINGS = {
    "high": "tongue raised",
    "low": "tongue lowered",
    "back": "tongue back",
    "round": "lips rounded",
    "tense": "firm, not lax",
    "rhotic": "sounds like r",
    "nasal": "in the nose",
}
_LISTED = "listed"


def languages(given: Inventory | None) -> dict[str, Inventory]:
    """The built-in ones by code, and a list of vowels if that was given."""
    extra = {given.code or _LISTED: given} if given else {}
    return {code: inventory(code) for code in CODES} | extra


def reference_json(given: Inventory | None) -> bytes:
    r = next(vowel for vowel in inventory().vowels if vowel.sound.rhotic)
    return msgspec.json.encode(
        {
            "languages": {code: _language(found) for code, found in languages(given).items()},
            "default": inventory().code,
            "given": given and (given.code or _LISTED),
            "features": [{"name": name, "meaning": _MEANINGS[name]} for name in FEATURES],
            "ring": RING,
            "tightRing": TIGHT_RING,
            # Where F3 lies in an American /r/, for the view of F3 when no target sets a band.
            "rBands": {g: Target(r.ipa, *getattr(r, g)).f3_band(rhotic=True) for g in GROUPS},
            "pause": PAUSE,
            "largestTable": LARGEST_TABLE,
        }
    )


def _language(language: Inventory) -> dict[str, object]:
    vowels = [
        {"ipa": v.ipa, "word": v.word, "rhotic": v.sound.rhotic, "nasal": v.sound.nasal}
        | {group: getattr(v, group) for group in GROUPS}
        for v in language.vowels
    ]
    return {"name": language.name, "source": language.source, "vowels": vowels}
