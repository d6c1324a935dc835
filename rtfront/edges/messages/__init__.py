"""Topics, their schema, and the encoding and numbering of messages, for every transport."""
