"""Accuracy, speed and latency beside the peers. `python -m benchmarks` writes the docs' tables."""
