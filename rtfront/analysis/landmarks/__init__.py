"""The settings and weights of the landmark detectors, which cext/detector.pxd runs."""
