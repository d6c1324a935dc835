"""Measures of stops and fricatives whose place in a sound is roughly known."""
