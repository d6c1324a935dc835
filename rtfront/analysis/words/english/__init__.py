"""How English is said: its dictionary, its numbers, and guesses from spelling."""
