"""Recordings and corpora on disk."""
