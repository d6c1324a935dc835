"""Moves a mouth with the voice: F1 opens the jaw, and F2 spreads the lips.

rtfront live
python examples/mouth.py [ENDPOINT]
"""

import sys

import numpy as np

import rtfront

INSIDE = "_-=oO0"  # from shut to wide open
EASING = 0.4  # of the way to the new shape, each frame

jaw, lips = 0.0, 0.5
with rtfront.Subscriber(*sys.argv[1:], topics="frame") as frames:
    for frame in frames:
        if frame.f1 and frame.f2:
            jaw += EASING * (np.interp(frame.f1, (250, 850), (0.2, 1)) - jaw)
            lips += EASING * (np.interp(frame.f2, (800, 2400), (0, 1)) - lips)
        else:  # a consonant leaves it ajar, and silence shuts it
            jaw += EASING * (0.2 * frame.speech - jaw)
        mouth = f"({INSIDE[round(5 * jaw)] * (1 + 2 * round(4 * lips))})"
        print(f"\r{mouth:^13} jaw {jaw:.2f}  lips {lips:.2f}", end="", flush=True)
print()
