"""The loop from a source to the wire, its health, and the features relay."""
