"""Phones and their features, vowel inventories, and pronunciations."""
