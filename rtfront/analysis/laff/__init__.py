"""LAFF, lexical access from features: each vowel's features and name, and words from landmarks."""
