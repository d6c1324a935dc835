"""Trains the LAFF feature detectors. README.md is their model card."""
