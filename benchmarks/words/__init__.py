"""Aligning, spotting and scoring words."""
