"""What rtfront's pages share: their files, the style, and ways to draw."""
