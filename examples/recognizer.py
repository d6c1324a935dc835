"""Names each /hVd/ word that you say, by matching its vowel's features against a lexicon.

rtfront live --features
python examples/recognizer.py [ENDPOINT]
"""

import math
import sys

import rtfront

FEATURES = ("high", "low", "back", "round", "tense", "rhotic")
# A sign for each feature. A dot leaves it unspecified.
LEXICON = {
    "heed": "+---+-",
    "hid": "+-----",
    "hayed": "----+-",
    "head": "------",
    "had": "-+--.-",
    "hod": "-++-.-",
    "hawed": "-+++.-",
    "hud": "--+---",
    "hoed": "--+++-",
    "hood": "+-++--",
    "who'd": "+-+++-",
    "heard": ".....+",
}


def match(heard: rtfront.Features, signs: str) -> float:
    chances = (getattr(heard, name) for name in FEATURES)
    return math.prod(
        {"+": plus, "-": 1 - plus, ".": 0.5}[sign]
        for plus, sign in zip(chances, signs, strict=True)
    )


def recognize(heard: rtfront.Features) -> str:
    return max(LEXICON, key=lambda word: match(heard, LEXICON[word]))


if __name__ == "__main__":
    with rtfront.Subscriber(*sys.argv[1:], topics="features") as vowels:
        for heard in vowels:
            print(f"{heard.landmark_time:.2f} s  {recognize(heard)}", flush=True)
