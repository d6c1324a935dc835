"""Training recipes for the networks that rtfront ships."""
