"""Samples in, events out. Nothing here knows a clock, a thread, a socket or a sound file."""
