"""One stream from a source to its messages, its health, and the threads that publish it."""
