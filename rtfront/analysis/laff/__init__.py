"""LAFF, lexical access from features: the distinctive features of each vowel."""
