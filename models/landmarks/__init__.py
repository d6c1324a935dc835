"""The recipe for the landmark detectors. README.md is their model card."""
