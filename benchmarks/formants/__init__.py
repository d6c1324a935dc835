"""How close the formants are to the truth, beside Praat and Fast Track."""
