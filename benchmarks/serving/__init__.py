"""`rtfront serve` under many callers: its cost, its capacity, and a soak."""
