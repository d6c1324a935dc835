"""A table of corrections in, an adapted formant model out."""
