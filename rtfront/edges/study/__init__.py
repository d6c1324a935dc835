"""What follows the first table: reviewing it, normalizing it and drawing it."""
