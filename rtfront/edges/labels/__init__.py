"""TextGrids, their alphabets, and pairing them with sounds."""
