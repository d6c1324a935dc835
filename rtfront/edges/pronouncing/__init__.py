"""Pronunciations from outside: the dictionary files of users, and espeak-ng."""
