"""The recipe of the small network that picks F0 among its candidates."""
