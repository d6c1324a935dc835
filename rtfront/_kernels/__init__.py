"""Compiled kernels, built from cext/: arrays in, arrays out, no GIL, no policy."""
