"""Scores frames beside Praat and silero-vad: formant contours, F0, and speech."""
