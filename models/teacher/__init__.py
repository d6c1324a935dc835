"""Gives model-labelled phones to all the training speech."""
