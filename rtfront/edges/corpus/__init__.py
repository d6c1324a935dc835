"""`analyze` and `measure`: many recordings in, one table out."""
