"""Accuracy, speed and latency, measured beside the peers."""
