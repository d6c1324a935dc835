"""What many measurements tell together: normalization, doubt, trajectories and pace."""
