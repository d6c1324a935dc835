"""Prints each vowel that the microphone hears, with no socket. Stop it with Ctrl-C."""

import rtfront

detector = rtfront.FeatureDetector()
for landmark in rtfront.listen():
    vowel = detector.detect(landmark).arpabet
    print(f"{landmark.time:.2f} s  {vowel}  F1 {landmark.f1}  F2 {landmark.f2}", flush=True)
