"""The recipe of the formant network. README.md beside this file is its model card."""
