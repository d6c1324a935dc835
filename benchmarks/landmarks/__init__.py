"""How well landmarks are found: `python -m benchmarks.landmarks`, and `….landmarks.paper`."""
