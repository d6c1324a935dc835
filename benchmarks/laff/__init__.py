"""The feature detectors and the lexicon."""
