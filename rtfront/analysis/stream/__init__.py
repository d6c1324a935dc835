"""The intake of a stream, and a part for each kind of event."""
