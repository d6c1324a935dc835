"""Audio as it happens: sources, and the loop that takes them to subscribers."""
