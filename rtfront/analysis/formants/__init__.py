"""Measures F0 and the formants of a stretch of sound: features, a network, and its adapter."""
