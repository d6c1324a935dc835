"""Reads and writes tables and their records. `atomic` makes every output safe."""
