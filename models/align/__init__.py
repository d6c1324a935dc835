"""Gives model-labelled phones to the training speech."""
