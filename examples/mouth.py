"""Moves a mouth with the voice, through the usual fifteen visemes.

rtfront live
python examples/mouth.py [ENDPOINT]

Each shape is shown as it arrives, so play the sound 0.15 s late to be in step with it.
"""

import sys

import rtfront

SHAPES = {
    "sil": "(---)",
    "PP": "(===)",  # p b m: the lips are pressed together
    "FF": '(-"-)',
    "TH": "(-u-)",
    "DD": "(-^-)",
    "kk": "(-n-)",
    "CH": "(>#<)",
    "SS": "(###)",
    "nn": "(-~-)",
    "RR": "(>e<)",
    "aa": "((O))",
    "E": "(<o>)",
    "ih": "(<->)",
    "oh": " (O) ",
    "ou": " (o) ",
}

with rtfront.Subscriber(*sys.argv[1:], topics="viseme") as visemes:
    for viseme in visemes:
        if isinstance(viseme, rtfront.Viseme):
            print(f"\r{SHAPES[viseme.name]}  {viseme.name:3}", end="", flush=True)
print()
