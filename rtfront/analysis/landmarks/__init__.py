"""The settings and weights of the landmark detectors, which cext/landmarks/detector.pxd runs."""
