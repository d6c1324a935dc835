"""What rtfront's pages share: a guarded server on loopback, the style, and ways to draw."""
