"""Words in running speech: aligning a transcript, spotting keywords, and scoring phones."""
