"""Where sound comes from and where events go. Edges import analysis, never the reverse."""
